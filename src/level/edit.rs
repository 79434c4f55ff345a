//! Changing values in a level's text. Every other byte stays where it is.

use std::ops::Range;

use toml_edit::{Document, Item, Key, Value};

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
    let mut text = text.to_owned();
    // toml_edit only finds the places: when it writes a document, it gathers dotted keys and drops carriage returns.
    let parse = |text: &str| Document::parse(text.to_owned()).map_err(|error| error.message().to_owned());
    let mut document = parse(&text)?;
    for set in sets {
        let (path, value) = split_set(set)?;
        let value = value.parse().unwrap_or_else(|_| Value::from(value)).decorated("", "").to_string();
        let (place, new) = change(&text, document.as_item(), &path, &value)
            .ok_or_else(|| format!("`{set}` names no single value in the level"))?;
        text.replace_range(place, &new);
        document = parse(&text)?;
    }
    Ok(mark.to_owned() + &text)
}

/// The value of a dotted key as it is written in `text`, if it is there.
pub fn written_value(text: &str, key: &str) -> Option<String> {
    let (document, path) = (Document::parse(text).ok()?, Key::parse(key).ok()?);
    let item = path.iter().try_fold(document.as_item(), |item, step| Some(child(item, step.get())?.1))?;
    Some(text[item.as_value()?.span()?].to_owned())
}

/// `name` as one step of a dotted key, in quotes if it needs them.
pub fn key_step(name: &str) -> String {
    Key::new(name).to_string()
}

/// The item under `step`, with its name as the text has it.
fn child<'a>(item: &'a Item, step: &'a str) -> Option<(&'a str, &'a Item)> {
    match item.as_table_like() {
        Some(table) => table.iter().find(|(name, _)| name.to_lowercase() == step.to_lowercase()),
        None => Some((step, item.get(step.parse::<usize>().ok()?)?)),
    }
}

fn is_dotted(item: &Item) -> bool {
    item.as_table_like().is_some_and(|table| table.is_dotted())
}

/// Where the last value that is written in a table itself ends, under a dotted key or not.
fn end_of_values(table: &Item) -> Option<usize> {
    let end = |item: &Item| if is_dotted(item) { end_of_values(item) } else { Some(item.as_value()?.span()?.end) };
    table.as_table_like()?.iter().filter_map(|(_, item)| end(item)).max()
}

/// The bytes to replace, and what with, so that `path` has `value`.
fn change(text: &str, root: &Item, path: &[String], value: &str) -> Option<(Range<usize>, String)> {
    // `owner` is the innermost table with a header or braces of its own, `depth` steps down.
    let (mut item, mut owner, mut depth, mut steps) = (root, root, 0, Vec::new());
    let mut is_in_list = false;
    while let Some((name, next)) = path.get(steps.len()).and_then(|step| child(item, step)) {
        is_in_list |= !item.is_table_like();
        steps.push(key_step(name));
        item = next;
        if !is_dotted(item) {
            (owner, depth) = (item, steps.len());
        }
    }
    if steps.len() == path.len() {
        return Some((item.as_value().filter(|_| !is_dotted(item))?.span()?, value.to_owned()));
    }
    item.as_table_like()?;
    let new_steps = path.len() - steps.len();
    steps.extend(path[steps.len()..].iter().map(|step| key_step(step)));
    let pair = |from: usize| format!("{} = {value}", steps[from..].join("."));
    let last_value = end_of_values(item);
    if owner.is_inline_table() {
        let at = last_value.or(owner.span().map(|braces| braces.start + 1))?;
        return Some((at..at, format!("{} {}", if last_value.is_some() { "," } else { "" }, pair(depth))));
    }
    let has_no_header = depth > 0 && item.as_table().is_some_and(|table| table.is_implicit());
    if !is_dotted(item) && !is_in_list && (has_no_header || new_steps > 1) {
        let header = format!("[{}]", steps[..steps.len() - 1].join("."));
        let last_line = text.strip_suffix('\n').unwrap_or(text).len();
        return Some(lines_after(text, last_line, &["", &header, &pair(steps.len() - 1)]));
    }
    match last_value.or(owner.span().filter(|_| depth > 0).map(|header| header.start)) {
        Some(at) => Some(lines_after(text, at, &[&pair(depth)])),
        // Editors look for their `#:schema` in the first line.
        None if text.starts_with("#:") => Some(lines_after(text, 0, &[&pair(0)])),
        None => Some((0..0, pair(0) + if text.contains("\r\n") { "\r\n" } else { "\n" })),
    }
}

/// Adds `lines` below the line that has byte `at`, with the same line end.
fn lines_after(text: &str, at: usize, lines: &[&str]) -> (Range<usize>, String) {
    let end = text[at..].find('\n').map(|newline| at + newline);
    let has_return = end.or(text.rfind('\n')).is_some_and(|newline| text[..newline].ends_with('\r'));
    let (at, line_end) =
        (end.map_or(text.len(), |end| end - usize::from(has_return)), ["\n", "\r\n"][usize::from(has_return)]);
    (at..at, lines.iter().flat_map(|line| [line_end, line]).collect())
}
