//! The one error type that crosses into JavaScript.

use std::fmt;

/// Becomes the JavaScript error's `name`, which follows the Python original where there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Value,
    Key,
    Type,
    InvalidArgument,
}

impl ErrorKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Value => "ValueError",
            Self::Key => "KeyError",
            Self::Type => "TypeError",
            Self::InvalidArgument => "InvalidArgument",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    /// Stable, in upper snake case: programs match on it.
    pub code: &'static str,
    /// Says where, what, and what was expected.
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(kind: ErrorKind, code: &'static str, message: impl Into<String>) -> Self {
        Self { kind, code, message: message.into() }
    }

    pub fn value(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Value, code, message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
