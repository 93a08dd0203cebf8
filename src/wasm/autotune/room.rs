//! Growing the wasm memory a page at a time, as the allocator does for small objects, sets off JavaScript's garbage
//! collector again and again.

const MAX_BYTES: usize = 256 << 20;

/// Grows the memory once, ahead of work that will need about this much.
pub fn make_room(bytes: usize) {
    let mut room = Vec::<u8>::new();
    // The size is a generous guess, so the work may well fit where it does not.
    if room.try_reserve_exact(bytes.min(MAX_BYTES)).is_ok() {
        std::hint::black_box(room);
    }
}
