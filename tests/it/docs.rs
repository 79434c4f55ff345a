//! Tables in the docs that come from the code. `JAYWALK_WRITE_DOCS=1 cargo test docs` writes them.

use std::{env, fs, path::Path};

use jaywalk::lab::Metric;
use strum::VariantArray;

/// The table under `header` in a page has just these rows.
fn assert_table(page: &str, header: &str, rows: impl Iterator<Item = String>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(page);
    let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (before, after) = text.split_once(header).unwrap();
    let written: String = after.split_inclusive('\n').take_while(|line| line.starts_with('|')).collect();
    let rows: String = rows.collect();
    if env::var_os("JAYWALK_WRITE_DOCS").is_some() {
        return fs::write(path, [before, header, &rows, &after[written.len()..]].concat()).unwrap();
    }
    assert_eq!(written, rows, "run: JAYWALK_WRITE_DOCS=1 cargo test docs");
}

#[test]
fn the_table_of_metrics_is_up_to_date() {
    let row = |metric: &Metric| format!("| `{metric}` | {} | {} |\n", metric.definition().0, metric.definition().1);
    assert_table("commands.md", "| metric | unit | definition |\n|---|---|---|\n", Metric::VARIANTS.iter().map(row));
}
