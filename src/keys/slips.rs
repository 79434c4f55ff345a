//! Everyday slips of the pen, for which the TOML parser's own words would mislead.

use std::ops::Range;

fn is_number(text: &str) -> bool {
    text.trim().parse::<f64>().is_ok_and(f64::is_finite)
}

/// What is wrong with a line that has a syntax error, if it is a slip that is known.
pub(super) fn in_line(line: &str) -> Option<String> {
    let value = line.split_once('=').map_or(line, |(_, value)| value).trim();
    let is_straight = value.starts_with(['"', '\'']) && value[1..].contains(&value[..1]);
    if !is_straight && line.split(" #").next()?.contains(['“', '”', '„', '‘', '’']) {
        return Some("these quotes are curly; use straight quotes, \" or '".into());
    }
    let value = value.split('#').next()?.trim();
    // Longer values would make a long message, and quoted ones have faults of other kinds.
    if value.len() > 80 || value.contains(['"', '\'', '{']) {
        return None;
    }
    if value.contains('(') && value.contains(',') {
        return Some(format!("write places in square brackets: {}", value.replace('(', "[").replace(')', "]")));
    }
    if !line.contains('=') {
        return None;
    }
    if let Some((first, second)) = value.split_once(',').filter(|(first, second)| is_number(first) && is_number(second))
    {
        let place = format!("[{}, {}]", first.trim(), second.trim());
        return Some(match is_number(&value.replace(',', ".")) {
            true => format!("write a decimal with a point, as {first}.{second}, and a place as {place}"),
            false => format!("write a place in square brackets: {place}"),
        });
    }
    let (number, unit) = value.split_at(value.find(|symbol: char| symbol.is_alphabetic() || "°%".contains(symbol))?);
    match number {
        "" if ["true", "false"].contains(&value.to_lowercase().as_str()) => {
            Some("write true or false in lower case".into())
        }
        "" if value.chars().all(|symbol| symbol.is_alphanumeric() || " -_./".contains(symbol)) => Some(format!(
            "`{value}` is not a value: write a number in digits, true or false, or text in quotes, as \"{value}\""
        )),
        _ if is_number(&number.replace(',', ".")) && !is_number(value) && !unit.contains('=') => Some(format!(
            "write the number without `{unit}`; units are always metres, seconds, kilograms, newtons and degrees"
        )),
        _ => None,
    }
}

/// The quotes that open `tiles = """`, if three tiles of grass close that string before the map has ended.
pub(super) fn grass_ends_the_string(text: &str) -> Option<Range<usize>> {
    const QUOTES: &str = "\"\"\"";
    let is_of_tiles =
        |at: &usize| text[..*at].trim_end().strip_suffix('=').is_some_and(|key| key.trim_end().ends_with("tiles"));
    let start = text.match_indices(QUOTES).map(|(at, _)| at).find(is_of_tiles)?;
    let is_row = |line: &&str| !line.trim().contains([' ', '[']);
    let rows = text[start + QUOTES.len()..].lines().take_while(is_row);
    (rows.map(|row| row.matches(QUOTES).count()).sum::<usize>() > 1).then_some(start..start + QUOTES.len())
}
