//! Writing files so that nothing is lost.

use std::{
    borrow::Cow,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use super::{
    Level, Source, edited,
    source::{read_bytes, read_verbatim},
};

/// An empty file beside the one that `path` leads to, and the name that it is to get.
fn draft_for(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let old = fs::metadata(path).ok();
    if let Some(old) = &old {
        // Renaming over a file asks only the folder for leave.
        if old.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        File::options().append(true).open(path)?;
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let draft =
        tempfile::Builder::new().make_in(target.parent().unwrap_or(&target), |draft| File::create_new(draft))?;
    old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
    Ok((draft, target))
}

/// Whether `path` is a pipe or a device, which is written to but cannot be replaced.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Finds out, without changing anything, whether [`replace_file`] could write `path`.
pub fn check_writable(path: &Path) -> io::Result<()> {
    if is_stream(path) { Ok(()) } else { draft_for(path).map(drop) }
}

/// Writes a file so that it is either wholly new or untouched, whatever happens meanwhile.
/// A read-only file is refused.
pub fn replace_file<T>(path: &Path, write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<T>) -> io::Result<T> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::with_capacity(1 << 16, file);
        write(&mut buffered).and_then(|result| buffered.flush().map(|()| result))
    };
    if is_stream(path) {
        return fill(&File::create(path)?);
    }
    let (draft, target) = draft_for(path)?;
    let result = fill(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(result)
}

/// Writes `sets` into the file that `source` was read from, unless it has been edited since.
pub fn save_changes(source: &Source, sets: &[String]) -> Result<(), String> {
    save_text(source, &edited(&source.text, sets)?)
}

/// Puts `text` in place of the file that `source` was read from, unless that has been edited since.
pub fn save_text(source: &Source, text: &str) -> Result<(), String> {
    let path = source
        .path
        .as_ref()
        .ok_or("a bundled level cannot be changed; make a copy with `jaywalk new FILE --from LEVEL`")?;
    let on_disk = read_verbatim(path).map_err(|error| format!("cannot read {}: {error}", source.name))?;
    let Some(mark) = on_disk.strip_suffix(&source.text).filter(|mark| mark.chars().all(|it| it == '\u{feff}')) else {
        return Err(format!("{} has been edited meanwhile, so nothing was written", source.name));
    };
    let text = mark.to_owned() + text;
    replace_file(path, |file| file.write_all(text.as_bytes()))
        .map_err(|error| format!("cannot write {}: {error}", source.name))
}

/// Writes a level with `sets` in it to a file that is not there yet, and beside it the files that it names.
pub fn write_copy(level: &Level, sets: &[String], path: &Path) -> Result<(), String> {
    let text = edited(&level.source.text, sets)?;
    let texts = level.source.files.iter().map(|(name, text)| (name.as_str(), Cow::from(text.as_bytes())));
    // A picture that is missing here is missing from the copy too.
    let pictures = level.pictures().into_iter().filter_map(|name| Some((name, level.source.picture(name).ok()?)));
    let mut files: Vec<_> = (texts.chain(pictures))
        .map(|(name, bytes)| (path.parent().unwrap_or(path).join(name), bytes))
        .filter(|(beside, bytes)| {
            !read_bytes(beside)
                .is_ok_and(|there| there.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&there) == &**bytes)
        })
        .collect();
    files.push((path.to_owned(), text.as_bytes().into()));
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.exists()) {
        return Err(format!("{} is there already, so nothing was written", taken.display()));
    }
    files.iter().try_for_each(|(path, bytes)| {
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        folder
            .and_then(|()| replace_file(path, |file| file.write_all(bytes)))
            .map_err(|error| format!("cannot write {}: {error}", path.display()))
    })
}
