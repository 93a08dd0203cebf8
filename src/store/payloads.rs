//! Histograms, text and curves are held up to a budget. Of the rest the store has only their places in their files.
//!
//! Reading is the caller's job: it asks what a series is [`missing`](SeriesRef::missing), and
//! [`supplies`](Store::supply) that before it queries. What was supplied stays for a while.

use super::facts::is_hparam_table;
use super::{File, FileId, Part, SeriesRef, Store, Tag, has_room};
use crate::base::error::{Error, Result};
use crate::batch::{Chunk, Column, Kind, Payload, Place};
use prost::Message;

/// Besides the series that is being asked for. It is enough for a few screens of cards.
const CACHE_BYTES: usize = 64 << 20;

pub(super) enum Slot {
    Held(Box<Payload>),
    InFile(Place),
    /// It was in its file, and may be left there again.
    Cached(Box<Payload>),
}

/// A series with payloads in the cache.
pub(super) struct CacheEntry {
    run: usize,
    tag: usize,
    bytes: usize,
}

fn size(payload: &Payload) -> usize {
    size_of::<Payload>() + payload.encoded_len()
}

fn can_be_left(kind: Kind, tag: &str) -> bool {
    // Facts are worked out for all runs at once, and cannot wait for files.
    matches!(kind, Kind::Histogram | Kind::PrCurve | Kind::Text) && !is_hparam_table(kind, tag)
}

impl Slot {
    fn payload(&self) -> Option<&Payload> {
        match self {
            Self::Held(payload) | Self::Cached(payload) => Some(payload),
            Self::InFile(_) => None,
        }
    }

    fn place(&self) -> Option<Place> {
        match self {
            Self::Held(payload) | Self::Cached(payload) => payload.place,
            Self::InFile(place) => Some(*place),
        }
    }
}

impl Part {
    fn slots(&self) -> &[Slot] {
        self.extras.as_ref().map_or(&[], |extras| &extras.slots)
    }

    fn slots_mut(&mut self) -> &mut [Slot] {
        self.extras.as_mut().map_or(&mut [], |extras| &mut extras.slots)
    }

    /// Gives the bytes that this frees. It is for a file with no budget, whose payloads are all held.
    pub(super) fn clear(&mut self) -> usize {
        let mut bytes: usize = std::mem::take(&mut self.chunks).iter().map(Chunk::heap_bytes).sum();
        if let Some(extras) = &mut self.extras {
            extras.verdicts.clear();
            let slots = std::mem::take(&mut extras.slots);
            bytes += slots.iter().map(|slot| size_of::<Slot>() + slot.payload().map_or(0, size)).sum::<usize>();
        }
        bytes
    }

    /// `held` counts the bytes of all files' payloads that could have been left in them.
    pub(super) fn add_payloads(&mut self, payloads: Vec<Payload>, tag: &Tag, file: &mut File, held: &mut usize) {
        let budget = file.budget.filter(|_| can_be_left(tag.kind, &tag.name));
        for payload in payloads {
            let size = size(&payload);
            let slot = match budget.zip(payload.place) {
                Some((budget, place)) if held.saturating_add(size) > budget => Slot::InFile(place),
                optional => {
                    if optional.is_some() {
                        *held += size;
                        file.held += size;
                    }
                    file.bytes += size;
                    Slot::Held(Box::new(payload))
                }
            };
            file.bytes += size_of::<Slot>();
            self.extras.get_or_insert_default().slots.push(slot);
        }
    }
}

impl Store {
    /// From now on, the file's histograms, text and curves are left in it while the store holds `bytes` of such.
    /// Without a budget, all are held.
    pub fn set_budget(&mut self, id: FileId, bytes: usize) {
        if let Some(file) = self.files.get_mut(id) {
            file.budget = Some(bytes);
        }
    }

    /// The most that the payloads of these columns can add.
    pub(super) fn payload_cost(&self, id: FileId, columns: &[Column]) -> usize {
        let mut required = 0;
        let mut optional = 0;
        for column in columns {
            let can_be_left = can_be_left(column.kind(), &column.tag);
            for payload in &column.payloads {
                required += size_of::<Slot>();
                *(if can_be_left && payload.place.is_some() { &mut optional } else { &mut required }) += size(payload);
            }
        }
        required + optional.min(self.files[id].budget.unwrap_or(usize::MAX).saturating_sub(self.held))
    }

    /// Takes payloads that were read again from a file, in the order in which they were missing. If the file has been
    /// replaced since, they fit no place, and are passed over.
    pub fn supply(&mut self, run: &str, tag: &str, kind: Kind, file: FileId, payloads: Vec<Payload>) -> Result<()> {
        let tag = self.series(run, tag, kind)?.series.tag;
        let run = self.run_names.intern(&[run.as_bytes()]);
        let index = self.cache.iter().position(|entry| entry.run == run && entry.tag == tag);
        let mut entry = index.map_or(CacheEntry { run, tag, bytes: 0 }, |index| self.cache.remove(index));
        self.shrink_cache();
        let mut payloads = payloads.into_iter().peekable();
        for part in self.parts_mut(&entry).iter_mut().filter(|part| part.file == file) {
            for slot in part.slots_mut() {
                if let Some(payload) = payloads.next_if(|payload| payload.place == slot.place())
                    && let Slot::InFile(_) = slot
                {
                    entry.bytes += size(&payload);
                    *slot = Slot::Cached(Box::new(payload));
                }
            }
        }
        self.cache.push(entry);
        Ok(())
    }

    /// Leaves series in their files again, starting with the one that was supplied longest ago.
    fn shrink_cache(&mut self) {
        let mut bytes: usize = self.cache.iter().map(|entry| entry.bytes).sum();
        while bytes > CACHE_BYTES.min(self.limit / 4) {
            let oldest = self.cache.remove(0);
            bytes -= oldest.bytes;
            for slot in self.parts_mut(&oldest).iter_mut().flat_map(Part::slots_mut) {
                if let (Slot::Cached(_), Some(place)) = (&slot, slot.place()) {
                    *slot = Slot::InFile(place);
                }
            }
        }
    }

    /// None if the series has gone.
    fn parts_mut(&mut self, entry: &CacheEntry) -> &mut [Part] {
        let run = &mut self.runs[entry.run];
        run.find(entry.tag).map_or(&mut [], |index| &mut run.series[index].parts)
    }
}

/// Refuses payloads that were read again, `bytes` long as they are encoded, if there is no memory left for them.
pub fn check_room_to_supply(count: usize, bytes: usize) -> Result<()> {
    if has_room(count.saturating_mul(2 * size_of::<Payload>()).saturating_add(bytes.saturating_mul(2))) {
        return Ok(());
    }
    Err(Error::value("OUT_OF_MEMORY", format!("there is not enough memory to read {} MiB of one tag", bytes >> 20)))
}

impl<'a> SeriesRef<'a> {
    fn slots(self) -> impl Iterator<Item = (FileId, &'a Slot)> {
        self.series.parts.iter().flat_map(|part| part.slots().iter().map(|slot| (part.file, slot)))
    }

    /// The payloads that are only in their files, in the series' order.
    pub fn missing(self) -> impl Iterator<Item = (FileId, Place)> {
        self.slots().filter_map(|(file, slot)| if let Slot::InFile(place) = slot { Some((file, *place)) } else { None })
    }

    /// One for each point. None may be `missing`.
    pub fn payloads(self) -> impl Iterator<Item = (FileId, &'a Payload)> {
        self.slots().map(|(file, slot)| (file, slot.payload().expect("a series is supplied before it is queried")))
    }
}
