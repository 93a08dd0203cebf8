//! What a format says about itself. All but its functions also go to the front end, in `www/engine/formats`.

use super::reader::{Parser, Reader};
use crate::base::crc32c::CRC;
use crate::base::error::{Error, Result};
use crate::batch::{Kind, Payload, Place};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FileFormat {
    /// Also the name of its folder in `tests/fixtures/formats`.
    pub name: &'static str,
    pub role: Role,
    #[serde(skip)]
    pub recognise: Recognise,
    /// Text that the writer puts in each file's name, which no other file shares. Such a file is taken unread, and an
    /// archive that holds one is searched.
    pub name_mark: Option<&'static str>,
    /// With its dot, in lower case. A file that has it is taken unread, unless the user named that very file.
    pub extension: Option<&'static str>,
    pub runs: Runs,
    pub splitting: Splitting,
    /// Its writers never change a byte that they have written. Other files are checksummed, so that a refresh can tell.
    #[serde(skip)]
    pub append_only: bool,
    /// Its files are read again when the user chooses another step column.
    pub uses_step_column: bool,
    /// Its files often repeat another log. One starts unselected beside a folder's run, and is skipped in a checkpoint.
    pub often_copies: bool,
    /// For a format that gives its histograms, text or curves a [`Place`], so that the store can leave them there.
    #[serde(skip)]
    pub reread: Option<Reread>,
}

/// The payload in the bytes of a place.
pub type Reread = fn(bytes: Vec<u8>, Place, Kind) -> Option<Payload>;

pub fn file_changed() -> Error {
    Error::value("FILE_CHANGED", "the file has changed since it was read")
}

/// Whether a file is of this format. An error ends the search, and tells the user why the file is no log.
pub type Recognise = fn(&Head) -> Result<bool>;

pub type Open = fn(&ReadOptions) -> Result<Box<dyn Parser>>;

/// A part was read as if the state before it were `assumed`, and ended in `after`. Returns the true state at its end,
/// or `None` if the `actual` state before it is so different that the part must be read again.
pub type Splice = fn(assumed: &[u8], actual: &[u8], after: &[u8]) -> Result<Option<Vec<u8>>>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    /// Its points go into the store.
    Log(#[serde(skip)] Open),
    /// It is only listed, for a panel to read.
    Attachment,
}

/// How the runs of a file's points are named.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Runs {
    /// A folder's files make one run, which exists even while it has no points.
    Folder,
    /// The file is a run. Any runs that it names go under its path, unless it is the only log.
    File,
    /// The file is a copy of whole logs, whose runs keep their names.
    Own,
}

/// Whether workers can share a large file. A parser says by its `position` whether a read can be resumed.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Splitting {
    Never,
    /// A part needs nothing from the bytes before it.
    Anywhere,
    /// The head is read first, and each part starts from the state of an earlier one.
    AfterHead(#[serde(skip)] Splice),
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileOptions {
    pub path: String,
    /// The user named this very file, so it gets the benefit of the doubt.
    pub direct: bool,
    pub step_column: Option<String>,
}

/// The first bytes of a file.
pub struct Head<'a> {
    pub bytes: &'a [u8],
    /// Whether they are all that it has.
    pub whole: bool,
    pub file: &'a FileOptions,
}

/// One read of a file. A format that is neither split nor resumed can ignore all but `file`.
#[derive(Deserialize)]
pub struct ReadOptions {
    pub file: FileOptions,
    pub start: u64,
    /// Records that start from here on are left to another read.
    pub stop: Option<u64>,
    /// Whether a record is known to begin at `start`. Otherwise the parser looks for one.
    pub aligned: bool,
    /// From the position that an earlier read reached, and empty at the start of a file.
    #[serde(skip)]
    pub state: Vec<u8>,
}

impl ReadOptions {
    pub fn whole(file: FileOptions) -> Self {
        Self { file, start: 0, stop: None, aligned: true, state: Vec::new() }
    }
}

impl FileFormat {
    /// The plainest kind: known by its first bytes, one run to a file, and read by one worker.
    pub const fn new(name: &'static str, role: Role, recognise: Recognise) -> Self {
        Self {
            name,
            role,
            recognise,
            name_mark: None,
            extension: None,
            runs: Runs::File,
            splitting: Splitting::Never,
            append_only: false,
            uses_step_column: false,
            often_copies: false,
            reread: None,
        }
    }

    pub fn reader(&self, options: &ReadOptions) -> Result<Reader> {
        match self.role {
            Role::Log(open) if self.append_only => Ok(Reader::new(open(options)?, options.start)),
            Role::Log(open) => Ok(Reader::new(open(options)?, options.start).checksummed()),
            Role::Attachment => Err(Error::value("INTERNAL", format!("{} files have no points to read", self.name))),
        }
    }

    /// `bytes` are what the file now has at `place`.
    pub fn reread(&self, bytes: Vec<u8>, place: Place, kind: Kind) -> Result<Payload> {
        let reread = self.reread.filter(|_| CRC.masked(&bytes) == place.checksum);
        let payload = reread.and_then(|reread| reread(bytes, place, kind)).ok_or_else(file_changed)?;
        Ok(Payload { place: Some(place), ..payload })
    }

    /// See [`Splice`]. Parts that carry no state always fit together.
    pub fn splice(&self, assumed: &[u8], actual: &[u8], after: &[u8]) -> Result<Option<Vec<u8>>> {
        match self.splitting {
            Splitting::AfterHead(splice) => splice(assumed, actual, after),
            Splitting::Never | Splitting::Anywhere => Ok(Some(after.to_vec())),
        }
    }
}
