//! Small JSON files in the user's data folder.

use std::{
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::level::{read_text, replace_file};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

/// Where the file with this name goes. A page has no such folder, and tests leave it alone.
pub(super) fn path_of(name: &str) -> Option<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", "jaywalk").filter(|_| !cfg!(test));
    folders.map(|folders| folders.data_dir().join(name))
}

/// What the file holds, if there is one.
pub(super) fn read<T: DeserializeOwned>(path: Option<&Path>) -> io::Result<Option<T>> {
    let Some(path) = path.filter(|path| path.exists()) else { return Ok(None) };
    match serde_json::from_str(&read_text(path)?)? {
        Stored { format: ..=FORMAT, content } => Ok(Some(content)),
        _ => Err(io::Error::other("it is from a newer Jaywalk")),
    }
}

pub(super) fn write(path: Option<&Path>, content: impl Serialize) -> io::Result<()> {
    let Some(path) = path else { return Ok(()) };
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    replace_file(path, |file| Ok(serde_json::to_writer_pretty(file, &Stored { format: FORMAT, content })?))
}
