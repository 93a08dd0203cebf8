//! NumPy's formats and stacking, natively. The reference vectors run through the public API, in `tests/api`.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tensorpane::base::error::ErrorKind;
use tensorpane::tensor::stack::{Authority, Stack};
use tensorpane::tensor::{DType, Tensor, TensorView, npy, npz};

fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/vectors/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A numeric tensor of at least one dimension, with any bits in it.
fn any_tensor() -> impl Strategy<Value = Tensor> {
    let dtypes: Vec<DType> = DType::all().filter(|dtype| !matches!(dtype, DType::String | DType::Bfloat16)).collect();
    (prop::sample::select(dtypes), vec(0..5usize, 1..5)).prop_flat_map(|(dtype, shape)| {
        let bytes = vec(any::<u8>(), shape.iter().product::<usize>() * dtype.width());
        bytes.prop_map(move |bytes| Tensor { dtype, shape: shape.clone(), bytes, strings: Vec::new() })
    })
}

#[test]
fn fortran_order_is_read_as_row_major() {
    let tensor = npy::parse(&fixture("samples/fortran-3d.npy")).unwrap();
    assert_eq!(tensor.shape, [2, 3, 4]);
    assert_eq!(tensor.bytes, (0..24i32).flat_map(i32::to_le_bytes).collect::<Vec<_>>());
}

#[test]
fn checksums_match_the_standard_and_python() {
    assert_eq!(npz::crc32(&b"123456789".to_vec()), 0xCBF4_3926);
    let file = fixture("samples/digits-float.npz");
    let members = npz::members(&file).unwrap();
    assert_eq!(members.len(), 2);
    for member in members {
        assert_eq!(npz::crc32(&&file[member.offset..][..member.stored_size]), member.crc32);
    }
}

#[test]
fn an_oversized_directory_is_refused_unread() {
    // The last record of an archive has the size of its directory at byte 12.
    let archive = fixture("samples/stored.npz");
    let (body, end) = archive.split_at(archive.len() - 22);
    let size = u32::from_le_bytes(end[12..16].try_into().unwrap()) + npz::MAX_DIRECTORY_BYTES as u32;
    let padding = vec![0; npz::MAX_DIRECTORY_BYTES as usize];
    let file = [body, &padding, &end[..12], &size.to_le_bytes(), &end[16..]].concat();
    assert_eq!(npz::members(&file).unwrap_err().code, "TOO_LARGE");
}

#[test]
fn an_oversized_header_is_refused_unread() {
    assert_eq!(npy::parse(b"\x93NUMPY\x02\x00\xff\xff\xff\xff").unwrap_err().code, "TOO_LARGE");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn writing_then_reading_gives_the_tensor(tensor in any_tensor()) {
        let file = [npy::encode_start(tensor.dtype, &tensor.shape, &[]).unwrap(), tensor.bytes.clone()].concat();
        prop_assert_eq!(npy::parse(&file).unwrap(), tensor);
    }

    #[test]
    fn strings_survive_a_file(strings in vec("[^\0]{0,5}", 0..5)) {
        let file = npy::encode_start(DType::String, &[strings.len()], &strings).unwrap();
        prop_assert_eq!(npy::parse(&file).unwrap().strings, strings);
    }

    #[test]
    fn damaged_files_never_panic(edits in vec((any::<usize>(), any::<u8>()), 1..4)) {
        for path in ["samples/fortran-3d.npy", "samples/unicode.npy", "numpy/structured.npy", "numpy/zip64.npz"] {
            let mut file = fixture(path);
            let length = file.len();
            for &(position, byte) in &edits {
                file[position % length] = byte;
            }
            if let Err(error) = npy::parse(&file) {
                prop_assert_eq!(error.kind, ErrorKind::Value);
            }
            for member in npz::members(&file).unwrap_or_default() {
                prop_assert!(member.offset + member.stored_size <= length);
            }
        }
    }

    #[test]
    fn stacking_undoes_slicing_whenever_it_is_drained(tensor in any_tensor(), drain_at in 0..200usize) {
        let mut stack = Stack::new(Authority::Spec);
        let row_shape: Vec<_> = tensor.shape[1..].iter().copied().map(Some).collect();
        let field = stack.declare(String::new(), tensor.dtype, Some(&row_shape)).unwrap();
        let mut bytes = Vec::new();
        for row in tensor.view().unwrap().slices() {
            stack.push(field, row).unwrap();
            if stack.held_bytes() >= drain_at {
                stack.drain(field, &mut |block| bytes.extend_from_slice(block));
            }
        }
        prop_assert!(stack.push(field, TensorView::new(DType::String, &[], &Vec::new()).unwrap()).is_err());
        stack.drain(field, &mut |block| bytes.extend_from_slice(block));
        prop_assert_eq!((stack.shape(field), &bytes, stack.held_bytes()), (&tensor.shape[..], &tensor.bytes, 0));
    }
}
