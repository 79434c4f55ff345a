//! Changing a level file without disturbing the rest of it.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::Path,
};

use toml_edit::{DocumentMut, Item, Key, Table};

use super::{Level, Source, source::read_verbatim};

/// Splits `KEY=VALUE` into the steps of its dotted key and its value.
pub(super) fn split_set(set: &str) -> Result<(Vec<String>, &str), String> {
    let (key, value) = set.split_once('=').ok_or("write KEY=VALUE, such as profiles.safe.max_speed=6")?;
    let path =
        Key::parse(key.trim()).map_err(|_| format!("`{key}` is not a dotted key, such as profiles.safe.max_speed"))?;
    Ok((path.iter().map(|step| step.get().to_owned()).collect(), value.trim()))
}

/// `text` with each `KEY=VALUE` written into it. Comments, order and line ends stay as they are.
pub fn edited(text: &str, sets: &[String]) -> Result<String, String> {
    let (mark, text) = text.split_at(if text.starts_with('\u{feff}') { 3 } else { 0 });
    let mut document: DocumentMut =
        text.replace("\r\n", "\n").parse().map_err(|error: toml_edit::TomlError| error.message().to_owned())?;
    for set in sets {
        let (path, value) = split_set(set)?;
        let mut item = document.as_item_mut();
        for step in &path {
            item = child(item, step).ok_or_else(|| format!("`{set}` names nothing in the level"))?;
        }
        let mut value = value.parse().unwrap_or_else(|_| toml_edit::Value::from(value));
        *value.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
        *item = Item::Value(value);
    }
    // toml_edit writes bare line feeds, so each line gets back the end that it had, or that of the line before.
    let ends: std::collections::HashMap<_, _> =
        text.split_inclusive('\n').map(|line| (line.trim_end_matches(['\r', '\n']), line.ends_with("\r\n"))).collect();
    let (mut result, mut has_return) =
        (mark.to_owned(), text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")));
    let is_mixed = text.matches("\r\n").count() != if has_return { text.matches('\n').count() } else { 0 };
    for line in document.to_string().lines() {
        has_return = ends.get(line).copied().filter(|_| is_mixed && !line.is_empty()).unwrap_or(has_return);
        result.extend([line, if has_return { "\r\n" } else { "\n" }]);
    }
    Ok(result)
}

/// The item under `step`, made if need be.
fn child<'a>(item: &'a mut Item, step: &str) -> Option<&'a mut Item> {
    if item.is_array() || item.is_array_of_tables() {
        return item.get_mut(step.parse::<usize>().ok()?);
    }
    let table = item.as_table_like_mut()?;
    let name = table
        .iter()
        .map(|(name, _)| name)
        .find(|name| name.to_lowercase() == step.to_lowercase())
        .unwrap_or(step)
        .to_owned();
    if !table.contains_key(&name) {
        let mut new = Table::new();
        new.set_implicit(true);
        table.insert(&name, Item::Table(new));
    }
    table.get_mut(&name)
}

/// Writes a file so that it is either wholly new or untouched, whatever happens meanwhile.
pub fn replace_file<T>(path: &Path, write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<T>) -> io::Result<T> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::with_capacity(1 << 16, file);
        write(&mut buffered).and_then(|result| buffered.flush().map(|()| result))
    };
    let old = fs::metadata(path).ok();
    // A pipe or a device cannot be replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fill(&File::create(path)?);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let draft =
        tempfile::Builder::new().make_in(target.parent().unwrap_or(&target), |draft| File::create_new(draft))?;
    let result = fill(draft.as_file())?;
    old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(result)
}

/// Writes `sets` into the file that `source` was read from, unless it has been edited since.
pub fn save_changes(source: &Source, sets: &[String]) -> Result<(), String> {
    let path = source
        .path
        .as_ref()
        .ok_or("a bundled level cannot be changed; make a copy with `jaywalk new FILE --from LEVEL`")?;
    let on_disk = read_verbatim(path).map_err(|error| format!("cannot read {}: {error}", source.name))?;
    if on_disk.trim_start_matches('\u{feff}') != source.text {
        return Err(format!("{} has been edited meanwhile, so nothing was written", source.name));
    }
    let text = edited(&on_disk, sets)?;
    replace_file(path, |file| file.write_all(text.as_bytes()))
        .map_err(|error| format!("cannot write {}: {error}", source.name))
}

/// Writes a level with `sets` in it to a file that is not there yet, and beside it the files that it names.
pub fn write_copy(level: &Level, sets: &[String], path: &Path) -> Result<(), String> {
    let text = edited(&level.source.text, sets)?;
    let mut files = Vec::new();
    for (name, text) in &level.source.files {
        let beside = path.parent().unwrap_or(path).join(name);
        if super::read_text(&beside).ok().as_ref() != Some(text) {
            files.push((beside, text));
        }
    }
    files.push((path.to_owned(), &text));
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.exists()) {
        return Err(format!("{} is there already, so nothing was written", taken.display()));
    }
    files.iter().try_for_each(|(path, text)| {
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        folder
            .and_then(|()| replace_file(path, |file| file.write_all(text.as_bytes())))
            .map_err(|error| format!("cannot write {}: {error}", path.display()))
    })
}

/// The value of a dotted key as it is written in `text`, if it is there.
pub fn written_value(text: &str, key: &str) -> Option<String> {
    let (mut document, path): (DocumentMut, _) = (text.parse().ok()?, Key::parse(key).ok()?);
    let item = path.iter().try_fold(document.as_item_mut(), |item, step| child(item, step.get()))?;
    Some(item.as_value()?.clone().decorated("", "").to_string())
}

/// `name` as one step of a dotted key, in quotes if it needs them.
pub fn key_step(name: &str) -> String {
    Key::new(name).to_string()
}
