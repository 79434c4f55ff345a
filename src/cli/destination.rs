//! Where an output goes. All are settled before any work is done, so that none can destroy an input or fail late.

use std::{
    fs::{self, File},
    io::{self, BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
};

use same_file::Handle;

use super::output::{Done, leave_standard_output_free};
use crate::level::{check_writable, is_stream, replace_file};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    StandardOutput,
    StandardError,
    /// A pipe, a device, or a file that the shell has opened. It is added to.
    Stream,
    /// It is replaced whole or not at all.
    File,
}

/// An output that may be written.
pub(super) struct Destination {
    path: PathBuf,
    kind: Kind,
}

/// The one name that all paths to a file have, even before it is there.
fn true_name(path: &Path) -> Option<PathBuf> {
    let beside = || Some(fs::canonicalize(std::path::absolute(path).ok()?.parent()?).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(beside)
}

fn is_same(first: &Path, second: &Path) -> bool {
    !is_stream(first) && true_name(first).is_some_and(|name| true_name(second) == Some(name))
}

fn kind_of(path: &Path) -> Kind {
    // Opening a pipe to look at it could wait for ever.
    let is = |stream: io::Result<Handle>| {
        path.is_file() && stream.is_ok_and(|stream| Handle::from_path(path).is_ok_and(|file| file == stream))
    };
    if ["-", "/dev/stdout"].map(Path::new).contains(&path) || is(Handle::stdout()) {
        Kind::StandardOutput
    } else if is(Handle::stderr()) {
        Kind::StandardError
    } else if is_stream(path) || path.starts_with("/dev/fd") && path.exists() {
        Kind::Stream
    } else {
        Kind::File
    }
}

/// Settles the outputs that were asked for, each with the name of its option.
pub(super) fn claim<const N: usize>(
    outputs: [(&str, &Option<PathBuf>); N],
    inputs: &[PathBuf],
) -> Result<[Option<Destination>; N], String> {
    let claimed = outputs.map(|(_, path)| path.clone().map(|path| Destination { kind: kind_of(&path), path }));
    let asked: Vec<_> =
        outputs.iter().zip(&claimed).filter_map(|(output, to)| Some((output.0, to.as_ref()?))).collect();
    for (index, &(option, to)) in asked.iter().enumerate() {
        let shown = to.path.display();
        let clashes = |other: &Destination| match (to.kind, other.kind) {
            (Kind::StandardOutput, Kind::StandardOutput) => true,
            _ => is_same(&to.path, &other.path),
        };
        if let Some(input) = inputs.iter().find(|input| to.path != Path::new("-") && is_same(&to.path, input)) {
            return Err(format!(
                "{option} {shown} would write over the input {}; choose another file",
                input.display()
            ));
        }
        if let Some((other, _)) = asked[..index].iter().find(|other| clashes(other.1)) {
            return Err(format!("{other} and {option} both name {shown}; give each a file of its own"));
        }
        match to.kind {
            Kind::File => check_writable(&to.path).map_err(|error| to.failure(error))?,
            Kind::StandardOutput => leave_standard_output_free(),
            Kind::StandardError | Kind::Stream => {}
        }
    }
    Ok(claimed)
}

impl Destination {
    /// Whether it is written as a draft, which would be left behind if the program were ended.
    pub fn is_file(&self) -> bool {
        self.kind == Kind::File
    }

    fn failure(&self, cause: impl std::fmt::Display) -> String {
        format!("cannot write {}: {cause}", self.path.display())
    }

    /// Fills it. If the reader of a pipe has had enough, that is no error, and there is no result.
    pub fn write<T>(&self, fill: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<T>) -> Result<Option<T>, String> {
        let stream: io::Result<Box<dyn Write + Send>> = match self.kind {
            Kind::File => return replace_file(&self.path, fill).map(Some).map_err(|error| self.failure(error)),
            Kind::StandardOutput => Ok(Box::new(io::stdout())),
            Kind::StandardError => Ok(Box::new(io::stderr())),
            Kind::Stream => File::options().append(true).open(&self.path).map(|file| Box::new(file) as _),
        };
        let filled = stream.and_then(|stream| {
            let mut buffered = BufWriter::with_capacity(1 << 16, stream);
            fill(&mut buffered).and_then(|result| buffered.flush().map(|()| result))
        });
        match filled {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(None),
            filled => filled.map(Some).map_err(|error| self.failure(error)),
        }
    }

    /// Writes a page, if it could be made.
    pub fn write_page(&self, page: Result<String, Box<dyn std::error::Error>>) -> Done {
        let page = page.map_err(|error| self.failure(error))?;
        Ok(self.write(|file| file.write_all(page.as_bytes())).map(drop)?)
    }
}

/// The error within one of `csv`, which its own conversion would hide the kind of.
pub(super) fn as_io(error: csv::Error) -> io::Error {
    let kind = if let csv::ErrorKind::Io(cause) = error.kind() { cause.kind() } else { ErrorKind::Other };
    io::Error::new(kind, error)
}
