//! The text of a level and of the files that it names.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    io::{self, Read},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::bundled::{BUNDLED, BUNDLED_FILES};
use crate::{
    keys::{Report, did_you_mean},
    motion::Mode,
};

/// The largest level, map or recording that is read.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// All that a level is made from. A recording stores it whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// The file name shown in messages.
    pub name: String,
    /// The level file's text.
    pub text: String,
    /// `KEY=VALUE` changes laid over it, in order.
    pub sets: Vec<String>,
    /// The mode of every body, whatever the text says.
    pub mode: Option<Mode>,
    /// The files that it names, by their path from the level's folder.
    pub files: BTreeMap<String, String>,
    /// Where it is on disk. Without that, other files come only from `files`.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

/// Reads a UTF-8 file of at most [`MAX_FILE_BYTES`], without its byte-order mark.
pub fn read_text(path: &Path) -> io::Result<String> {
    read_verbatim(path).map(|text| text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

pub(super) fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
    if file.metadata()?.len() > MAX_FILE_BYTES
        || file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES
    {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}

pub(super) fn read_verbatim(path: &Path) -> io::Result<String> {
    String::from_utf8(read_bytes(path)?).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        io::Error::other(format!("line {line} is not UTF-8; save the file with that encoding"))
    })
}

impl Source {
    /// The file at a path or, if there is none, the bundled level of that name.
    pub fn open(path_or_name: &str) -> Result<Self, Report> {
        let path = Path::new(path_or_name);
        if let Some(bundled) = Self::bundled(path_or_name).filter(|_| !path.is_file()) {
            return Ok(bundled);
        }
        match read_text(path) {
            Ok(text) => Ok(Self { path: Some(path.to_owned()), ..Self::from_text(path_or_name, &text) }),
            Err(_) if !path.exists() && path.extension().is_none() => {
                let hint = did_you_mean(path_or_name, BUNDLED.iter().map(|level| level.0));
                Err(Report::of(format!("there is no file or bundled level `{path_or_name}`; {hint}")))
            }
            Err(error) => Err(Report::of(format!("cannot read {path_or_name}: {error}"))),
        }
    }

    /// The bundled level of this name.
    pub fn bundled(name: &str) -> Option<Self> {
        let (name, text) = BUNDLED.iter().find(|level| level.0.eq_ignore_ascii_case(name))?;
        let files = BUNDLED_FILES.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect();
        Some(Self { files, ..Self::from_text(&format!("{name}.toml"), text) })
    }

    /// A level that is not on disk.
    pub fn from_text(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: text.to_owned(), ..Self::default() }
    }

    /// The same with one more `KEY=VALUE` change.
    pub fn with(mut self, set: &str) -> Self {
        self.sets.push(set.to_owned());
        self
    }

    /// The same with every body in `mode`.
    pub fn in_mode(self, mode: Mode) -> Self {
        Self { mode: Some(mode), ..self }
    }

    /// Whether it is the same level as `other`, wherever each came from.
    pub fn reads_as(&self, other: &Self) -> bool {
        (&self.text, &self.sets, self.mode, &self.files) == (&other.text, &other.sets, other.mode, &other.files)
    }

    /// Its own file and those that it names, if it is on disk.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> + '_ {
        self.path.iter().cloned().chain(self.files.keys().filter_map(|file| self.locate(file)))
    }

    /// The file name without folder or extension.
    pub fn stem(&self) -> &str {
        Path::new(&self.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    /// Where a file that the level names is on disk.
    pub fn locate(&self, relative: impl AsRef<Path>) -> Option<PathBuf> {
        Some(self.path.as_ref()?.parent()?.join(relative))
    }

    pub(super) fn reader(&self) -> Files<'_> {
        Files { source: self, read: RefCell::default(), missing: RefCell::default() }
    }
}

/// Fetches the files that a level names, and remembers them.
pub(super) struct Files<'a> {
    source: &'a Source,
    read: RefCell<BTreeMap<String, String>>,
    pub missing: RefCell<Vec<String>>,
}

impl Files<'_> {
    pub fn read(&self, relative: &Path) -> io::Result<String> {
        let key = relative.to_string_lossy().replace('\\', "/");
        let text = match self.source.locate(&key) {
            Some(path) => read_text(&path),
            None => self.source.files.get(&key).cloned().ok_or(io::ErrorKind::NotFound.into()),
        };
        let text = text.inspect_err(|_| self.missing.borrow_mut().push(key.clone()))?;
        self.read.borrow_mut().insert(key, text.clone());
        Ok(text)
    }

    pub fn into_files(self) -> BTreeMap<String, String> {
        self.read.into_inner()
    }
}
