//! The folded CRC-32 against an independent one.

use tensorpane::base::crc::extend_crc32;

#[test]
fn folding_changes_no_checksum() {
    let mut random = fastrand::Rng::with_seed(1);
    let bytes: Vec<u8> = (0..70_000).map(|_| random.u8(..)).collect();
    for length in [0, 9, 16_383, 16_384, 16_385, 21_184, 40_007, 70_000] {
        for split in [0, length / 7, length / 2] {
            let before = extend_crc32(0, &bytes[..split]);
            let whole = extend_crc32(before, &bytes[split..length]);
            assert_eq!(whole, crc32fast::hash(&bytes[..length]), "{length} bytes, split at {split}");
        }
    }
}
