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
    for set in sets {
        let (path, value) = split_set(set)?;
        let value = value.parse().unwrap_or_else(|_| Value::from(value)).decorated("", "").to_string();
        text = with_value(&text, &path, &value)?;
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

/// toml_edit only finds the places: when it writes a document, it gathers dotted keys and drops carriage returns.
fn parse(text: &str) -> Result<Document<String>, String> {
    Document::parse(text.to_owned()).map_err(|error| error.message().to_owned())
}

fn item_at<'a>(root: &'a Item, path: &'a [String]) -> Option<&'a Item> {
    path.iter().try_fold(root, |item, step| Some(child(item, step)?.1))
}

fn replaced(text: &str, (bytes, new): (Range<usize>, String)) -> String {
    [&text[..bytes.start], &new, &text[bytes.end..]].concat()
}

/// `text` with the TOML `value` at `path`.
pub(super) fn with_value(text: &str, path: &[String], value: &str) -> Result<String, String> {
    let found = change(text, parse(text)?.as_item(), path, value);
    Ok(replaced(text, found.ok_or_else(|| format!("`{}` names no single value in the level", path.join(".")))?))
}

/// `text` with `value` at the end of the list at `path`, which is made if need be.
pub(super) fn with_item(text: &str, path: &[String], value: &str) -> Result<String, String> {
    let document = parse(text)?;
    let old = item_at(document.as_item(), path).and_then(Item::as_value);
    let list = match old.map(|old| (old.as_array().map(|list| list.iter().last().and_then(Value::span)), old.span())) {
        Some((Some(Some(last)), _)) => return Ok(replaced(text, (last.end..last.end, format!(", {value}")))),
        Some((None, Some(name))) => format!("[{}, {value}]", &text[name]),
        _ => format!("[{value}]"),
    };
    with_value(text, path, &list)
}

/// `text` with one more `[[list]]`, which has these keys and values.
pub(super) fn with_table(text: &str, list: &str, keys: &[(&str, String)]) -> Result<String, String> {
    let (document, pairs) = (parse(text)?, keys.iter().map(|(key, value)| format!("{key} = {value}")));
    if document.get(list).is_some_and(Item::is_value) {
        return with_item(text, &[list.to_owned()], &format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", ")));
    }
    let lines: Vec<_> = [String::new(), format!("[[{list}]]")].into_iter().chain(pairs).collect();
    let lines: Vec<_> = lines.iter().map(String::as_str).collect();
    Ok(replaced(text, lines_after(text, text.strip_suffix('\n').unwrap_or(text).len(), &lines)))
}

/// `text` without what is at `path`. Comments above it stay.
pub(super) fn without(text: &str, path: &[String]) -> Result<String, String> {
    let (document, mut cuts) = (parse(text)?, Vec::new());
    let Some((last, above)) = path.split_last() else { return Ok(text.to_owned()) };
    let parent = item_at(document.as_item(), above);
    let Some((parent, (name, item))) = parent.and_then(|parent| Some((parent, child(parent, last)?))) else {
        return Ok(text.to_owned());
    };
    match item.as_value().and_then(Value::span).filter(|_| parent.is_value()) {
        Some(value) => {
            let key = parent.as_table_like().and_then(|table| table.key(name)?.span());
            cuts.push(with_comma(text, key.map_or(value.start, |key| key.start)..value.end));
        }
        None => lines_of(text, item, &mut cuts),
    }
    cuts.sort_by_key(|cut| std::cmp::Reverse(cut.start));
    let rest = cuts.into_iter().fold(text.to_owned(), |text, cut| replaced(&text, (cut, String::new())));
    parse(&rest)
        .map(|_| rest)
        .map_err(|_| format!("`{}` is written in a way that cannot be taken out here", path.join(".")))
}

/// An entry of a list or of braces, with the comma that parts it from a neighbour.
fn with_comma(text: &str, entry: Range<usize>) -> Range<usize> {
    let before = text[..entry.start].trim_end_matches([' ', '\t']);
    match (before.strip_suffix(','), text[entry.end..].trim_start().strip_prefix(',')) {
        (Some(kept), _) => kept.len()..entry.end,
        (None, Some(kept)) => entry.start..text.len() - kept.trim_start_matches([' ', '\t']).len(),
        (None, None) => entry,
    }
}

/// Adds the lines of a key, or of a table with all that is in it, to `cuts`.
fn lines_of(text: &str, item: &Item, cuts: &mut Vec<Range<usize>>) {
    let whole_lines = |bytes: Range<usize>| {
        let start = text[..bytes.start].rfind('\n').map_or(0, |at| at + 1);
        start..text[bytes.end..].find('\n').map_or(text.len(), |at| bytes.end + at + 1)
    };
    match item {
        Item::Value(value) => cuts.extend(value.span().map(whole_lines)),
        Item::ArrayOfTables(tables) => {
            (0..tables.len()).filter_map(|at| item.get(at)).for_each(|it| lines_of(text, it, cuts))
        }
        Item::Table(table) => {
            if let Some(header) = table.span().filter(|_| !table.is_dotted() && !table.is_implicit()) {
                let lines = whole_lines(header.start..header.start);
                // The blank line above goes with it.
                let above = text[..lines.start].strip_suffix("\r\n").or(text[..lines.start].strip_suffix('\n'));
                cuts.push(above.filter(|above| above.ends_with('\n')).map_or(lines.start, str::len)..lines.end);
            }
            table.iter().for_each(|(_, inner)| lines_of(text, inner, cuts));
        }
        Item::None => {}
    }
}
