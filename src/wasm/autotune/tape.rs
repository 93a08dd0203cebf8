//! Values in a row, in an order that both sides know. A model has tens of values per node, too many to cross the
//! boundary one call at a time. www/lib/pipeline/tape.ts is the other side.
//!
//! Everything takes eight little-endian bytes, and everything but an integer is a double. Text and lists lead with
//! their length, and an absent number is NaN.

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    #[inline(never)]
    pub fn integer(&mut self, value: i64) -> &mut Self {
        self.0.extend(value.to_le_bytes());
        self
    }

    pub fn number(&mut self, value: f64) -> &mut Self {
        self.integer(value.to_bits() as i64)
    }

    pub fn numbers(&mut self, values: &[f64]) -> &mut Self {
        values.iter().fold(self, |tape, &value| tape.number(value))
    }

    pub fn optional(&mut self, value: Option<f64>) -> &mut Self {
        self.number(value.unwrap_or(f64::NAN))
    }

    pub fn flag(&mut self, value: bool) -> &mut Self {
        self.number(value.into())
    }

    pub fn count(&mut self, value: usize) -> &mut Self {
        self.number(value as f64)
    }

    pub fn text(&mut self, value: &str) -> &mut Self {
        self.count(value.len()).0.extend_from_slice(value.as_bytes());
        self
    }

    /// Also for an `Option`, as a list of at most one.
    pub fn list<T>(&mut self, items: &[T], write: impl for<'w> Fn(&'w mut Self, &T) -> &'w mut Self) -> &mut Self {
        items.iter().fold(self.count(items.len()), write)
    }

    pub fn integers(&mut self, values: &[i64]) -> &mut Self {
        self.list(values, |tape, &value| tape.integer(value))
    }
}

/// Reads what the package's own JavaScript wrote, and gives zeros past the end.
pub struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    #[inline(never)]
    pub fn integer(&mut self) -> i64 {
        let Some((bytes, rest)) = self.0.split_first_chunk() else { return 0 };
        self.0 = rest;
        i64::from_le_bytes(*bytes)
    }

    pub fn number(&mut self) -> f64 {
        f64::from_bits(self.integer() as u64)
    }

    pub fn flag(&mut self) -> bool {
        self.number() != 0.0
    }

    pub fn text(&mut self) -> String {
        let length = self.number() as usize;
        let (text, rest) = self.0.split_at_checked(length).unwrap_or_default();
        self.0 = rest;
        str::from_utf8(text).unwrap_or_default().into()
    }

    pub fn list<T>(&mut self, read: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..self.number() as usize).map(|_| read(self)).collect()
    }
}
