//! Bytes that are read a range at a time.

/// WebAssembly memory never shrinks, so large inputs stay in JavaScript and come through in pieces.
pub trait Bytes {
    fn size(&self) -> usize;

    /// Fills `out` from `offset`. The caller has checked that the range exists.
    fn read(&self, offset: usize, out: &mut [u8]);
}

impl Bytes for &[u8] {
    fn size(&self) -> usize {
        self.len()
    }

    fn read(&self, offset: usize, out: &mut [u8]) {
        out.copy_from_slice(&self[offset..offset + out.len()]);
    }
}

impl Bytes for Vec<u8> {
    fn size(&self) -> usize {
        self.len()
    }

    fn read(&self, offset: usize, out: &mut [u8]) {
        self.as_slice().read(offset, out);
    }
}

/// A copy of a short range, or `None` if the source ends before it does.
pub(super) fn copy_range(source: &dyn Bytes, offset: usize, len: usize) -> Option<Vec<u8>> {
    if offset.checked_add(len)? > source.size() {
        return None;
    }
    let mut bytes = vec![0; len];
    source.read(offset, &mut bytes);
    Some(bytes)
}
