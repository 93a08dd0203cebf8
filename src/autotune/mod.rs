//! autotune
pub fn looks_like_snapshot(_: &[u8]) -> bool {
    false
}
