//! NumPy arrays among the logs. They are only recognised here; `tensor::npy` reads one when a panel asks for it.

use super::file_format::{FileFormat, Role};

pub const FORMAT: FileFormat = FileFormat {
    extension: Some(".npy"),
    ..FileFormat::new("npy", Role::Attachment, |head| Ok(head.bytes.starts_with(b"\x93NUMPY")))
};
