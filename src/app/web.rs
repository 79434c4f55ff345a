//! What the web embed's script calls.

use std::collections::BTreeMap;

use bevy::prelude::*;
use wasm_bindgen::prelude::*;

use super::{Launch, session::Session};
use crate::{
    keys::Report,
    level::{Level, Source},
};

/// The level called `name`. `files` is a JSON object of the texts fetched so far, its own under its name.
fn load(name: &str, files: &str) -> Result<Level, Report> {
    let mut files: BTreeMap<String, String> =
        serde_json::from_str(files).map_err(|error| Report::of(error.to_string()))?;
    match files.remove(name) {
        Some(text) => Level::new(Source { files, ..Source::from_text(name, &text) }),
        None => Level::load(name),
    }
}

/// A file that the level names and that has not been fetched yet.
#[wasm_bindgen]
pub fn missing_file(name: &str, files: &str) -> Option<String> {
    load(name, files).err()?.missing_files.pop()
}

/// Runs the level on the page's `<canvas id="jaywalk">`.
#[wasm_bindgen]
pub fn start(name: &str, files: &str, seed: Option<String>, intro: bool) -> Result<(), String> {
    let level = load(name, files).map_err(|report| report.to_string())?;
    let seed = seed
        .map(|seed| seed.trim().parse().map_err(|_| format!("init-seed must be a whole number, not `{seed}`")))
        .transpose()?;
    // Unfocused, so that it does not take the keyboard from the page until it is clicked.
    let window = Window { canvas: Some("#jaywalk".into()), fit_canvas_to_parent: true, focused: false, ..default() };
    super::build(Session::new(Launch { level, seed, intro, record: None, replay: None }), window).run();
    Ok(())
}
