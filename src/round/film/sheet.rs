//! Rows about things of one kind, written only when the last row no longer tells the truth.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, de::DeserializeOwned, ser};
use serde_json::{Map, Value};

/// The most rows in a sheet. A reel is closed long before.
const MOST_ROWS: usize = 20_000;

/// How one thing is at one step, in whole numbers and words.
///
/// A field that a stored row lacks gets its default, and one that this version lacks is skipped.
pub(super) trait Row: Clone + Default + PartialEq + Serialize + DeserializeOwned {
    /// Whether this row will still do `seconds` later, when the thing is as `now`.
    fn tells(&self, now: &Self, _seconds: f32) -> bool {
        self == now
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Entry<R> {
    id: u32,
    step: u64,
    /// The thing is not there from this step on.
    gone: bool,
    #[serde(flatten)]
    row: R,
}

/// When it has been read from a file, its entries are in the order of their ids and then their steps.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Sheet<R> {
    entries: Vec<Entry<R>>,
    /// While it is written, for each thing that is there: its last entry, and the step at which it was last seen.
    latest: BTreeMap<u32, (usize, u64)>,
}

/// A step, and the seconds that one takes.
pub(super) type Time = crate::drivers::Clock;

impl<R: Row> Sheet<R> {
    /// Takes in all the things that there are now, with their ids. Returns how many rows that took.
    pub fn write(&mut self, now: Time, things: impl IntoIterator<Item = (u32, R)>) -> usize {
        let (before, step) = (self.entries.len(), now.step);
        for (id, row) in things {
            let (index, seen) = self.latest.entry(id).or_insert((usize::MAX, step));
            *seen = step;
            if !self.entries.get(*index).is_some_and(|last| last.row.tells(&row, (step - last.step) as f32 * now.dt)) {
                *index = self.entries.len();
                self.entries.push(Entry { id, step, gone: false, row });
            }
        }
        for (id, (index, _)) in self.latest.extract_if(.., |_, (_, seen)| *seen != step) {
            // With the same numbers as before it takes almost no room.
            self.entries.push(Entry { id, step, gone: true, row: self.entries[index].row.clone() });
        }
        self.entries.len() - before
    }

    /// The things that are there, by id: each with its last row, and the seconds since.
    pub fn read(&self, now: Time) -> impl Iterator<Item = (u32, &R, f32)> {
        self.entries.chunk_by(|a, b| a.id == b.id).filter_map(move |rows| {
            let last = rows[..rows.partition_point(|entry| entry.step <= now.step)].last()?;
            (!last.gone).then(|| (last.id, &last.row, (now.step - last.step) as f32 * now.dt))
        })
    }
}

/// Applies `change` to each number of a column of whole numbers, with the last one that was not a difference.
fn recode(column: &mut [Value], change: impl Fn(i64, i64) -> (i64, i64)) {
    if column.iter().all(Value::is_i64) {
        column.iter_mut().fold(0, |before, cell| {
            let (stored, plain) = change(cell.as_i64().unwrap_or_default(), before);
            *cell = stored.into();
            plain
        });
    }
}

/// Column by column, with whole numbers as differences, which is what compresses well.
impl<R: Row> Serialize for Sheet<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|entry| entry.id);
        let mut columns: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        for (index, entry) in entries.iter().enumerate() {
            let Value::Object(cells) = serde_json::to_value(entry).map_err(ser::Error::custom)? else { continue };
            for (name, cell) in cells {
                columns.entry(name).or_insert_with(|| vec![Value::Null; entries.len()])[index] = cell;
            }
        }
        columns.values_mut().for_each(|column| recode(column, |plain, before| (plain.wrapping_sub(before), plain)));
        columns.serialize(serializer)
    }
}

impl<'de, R: Row> Deserialize<'de> for Sheet<R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let columns = BTreeMap::<String, Vec<Value>>::deserialize(deserializer)?;
        let mut rows = vec![Map::new(); columns.get("id").map_or(0, Vec::len).min(MOST_ROWS)];
        for (name, mut column) in columns {
            recode(&mut column, |stored, before| (stored.wrapping_add(before), stored.wrapping_add(before)));
            for (row, cell) in rows.iter_mut().zip(column).filter(|(_, cell)| !cell.is_null()) {
                row.insert(name.clone(), cell);
            }
        }
        let entries = rows.into_iter().map(|row| serde_json::from_value(row.into()).map_err(de::Error::custom));
        let mut entries: Vec<Entry<R>> = entries.collect::<Result<_, _>>()?;
        entries.sort_by_key(|entry| (entry.id, entry.step));
        Ok(Self { entries, latest: BTreeMap::new() })
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default)]
    struct Old {
        x: i64,
        other: Option<u32>,
    }
    impl Row for Old {}

    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default)]
    struct New {
        word: String,
        x: i64,
    }
    impl Row for New {}

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_sheet_reads_back_as_written_also_with_other_fields(
            steps in prop::collection::vec(prop::collection::btree_map(0..4u32, (prop_oneof![0..2i64, any::<i64>()], prop::option::of(0..2u32)), 0..4), 0..12),
        ) {
            let (mut sheet, at) = (Sheet::default(), |step| Time { step, dt: 0.1 });
            for (step, things) in (0..).zip(&steps) {
                sheet.write(at(step), things.iter().map(|(&id, &(x, other))| (id, Old { x, other })));
            }
            let text = serde_json::to_string(&sheet).unwrap();
            let (same, later): (Sheet<Old>, Sheet<New>) = (serde_json::from_str(&text).unwrap(), serde_json::from_str(&text).unwrap());
            for (step, things) in (0..).zip(&steps) {
                prop_assert_eq!(&same.read(at(step)).map(|(id, row, _)| (id, (row.x, row.other))).collect::<BTreeMap<_, _>>(), things);
                prop_assert!(later.read(at(step)).map(|(_, row, _)| row.x).eq(things.values().map(|thing| thing.0)));
            }
        }
    }
}
