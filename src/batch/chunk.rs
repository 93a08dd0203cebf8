//! Up to a thousand points, compressed without loss.

use super::numbers::{self, Numbers};
use prost::Message;

/// A reader fills many columns in turn. These stay in the cache and, not being a power of two, in different sets of it.
pub const CHUNK_POINTS: usize = 1000;

/// Marks for formats that say themselves which points are superseded.
pub const KEPT: u32 = u32::MAX - 1;
pub const SUPERSEDED: u32 = u32::MAX;

/// Step, wall time and value.
pub type Point = [f64; 3];

#[derive(Clone, PartialEq, Message)]
pub struct Chunk {
    /// How many of the file's restart markers come before these points; or `KEPT` or `SUPERSEDED`.
    #[prost(uint32, tag = "1")]
    pub mark: u32,
    /// Whether the steps never decrease.
    #[prost(bool, tag = "2")]
    pub rising: bool,
    #[prost(uint32, tag = "3")]
    count: u32,
    /// Steps, wall times and values. They share one allocation, since most series of a sweep are a single short chunk.
    #[prost(bytes = "vec", tag = "4")]
    bytes: Vec<u8>,
}

impl Chunk {
    /// `points` is not empty.
    pub fn new(points: &[Point], mark: u32) -> Self {
        let count = points.len();
        let mut columns = vec![0.0; 3 * count];
        let (steps, rest) = columns.split_at_mut(count);
        let (times, values) = rest.split_at_mut(count);
        let values = &mut values[..count];
        let mut rising = true;
        let mut previous = points[0][0];
        for i in 0..count {
            [steps[i], times[i], values[i]] = points[i];
            rising &= steps[i] >= previous;
            previous = steps[i];
        }
        let mut bytes = Vec::with_capacity(3 * numbers::most_bytes(count));
        for column in columns.chunks(count) {
            numbers::pack(column, &mut bytes);
        }
        bytes.shrink_to_fit();
        Self { mark, rising, count: count as u32, bytes }
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    pub fn steps(&self) -> Numbers<'_> {
        Numbers::at_start_of(&self.bytes, self.count())
    }

    pub fn times(&self) -> Numbers<'_> {
        self.steps().following()
    }

    pub fn values(&self) -> Numbers<'_> {
        self.times().following()
    }

    pub fn first_step(&self) -> f64 {
        self.steps().get(0)
    }

    pub fn last_step(&self) -> f64 {
        self.steps().get(self.count() - 1)
    }

    pub fn points(&self) -> Vec<Point> {
        let [steps, times, values] = [self.steps(), self.times(), self.values()].map(Numbers::to_vec);
        (0..self.count()).map(|i| [steps[i], times[i], values[i]]).collect()
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + self.bytes.len()
    }
}
