//! Small JSON files in the user's data folder, or on a page in the browser's storage.

use std::{io, path::Path};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

#[cfg(all(feature = "web", target_family = "wasm"))]
use crate::app::web::storage as medium;
pub(super) use medium::path_of;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

#[cfg(not(all(feature = "web", target_family = "wasm")))]
mod medium {
    use std::{
        io,
        path::{Path, PathBuf},
    };

    use crate::level::{read_text, replace_file};

    /// Where the file with this name goes. Tests leave that folder alone.
    pub fn path_of(name: &str) -> Option<PathBuf> {
        let folders = directories::ProjectDirs::from("", "", "jaywalk").filter(|_| !cfg!(test));
        folders.map(|folders| folders.data_dir().join(name))
    }

    pub fn read(path: &Path) -> io::Result<Option<String>> {
        path.exists().then(|| read_text(path)).transpose()
    }

    pub fn write(path: &Path, text: &str) -> io::Result<()> {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        replace_file(path, |file| file.write_all(text.as_bytes()))
    }
}

/// What the file holds, if there is one.
pub(super) fn read<T: DeserializeOwned>(path: Option<&Path>) -> io::Result<Option<T>> {
    let Some(text) = path.map_or(Ok(None), medium::read)? else { return Ok(None) };
    match serde_json::from_str(&text)? {
        Stored { format: ..=FORMAT, content } => Ok(Some(content)),
        _ => Err(io::Error::other("it is from a newer Jaywalk")),
    }
}

pub(super) fn write(path: Option<&Path>, content: impl Serialize) -> io::Result<()> {
    let Some(path) = path else { return Ok(()) };
    medium::write(path, &serde_json::to_string_pretty(&Stored { format: FORMAT, content })?)
}
