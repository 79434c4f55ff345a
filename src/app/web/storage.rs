//! The browser's local storage, in place of the user's data folder.

use std::{
    io,
    path::{Path, PathBuf},
};

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = localStorage, js_name = getItem)]
    fn get_item(key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch, js_namespace = localStorage, js_name = setItem)]
    fn set_item(key: &str, text: &str) -> Result<(), JsValue>;
}

fn refusal(_: JsValue) -> io::Error {
    io::Error::other("the browser's storage is switched off or full")
}

/// The key of the file with this name.
pub fn path_of(name: &str) -> Option<PathBuf> {
    Some(Path::new("jaywalk").join(name))
}

pub fn read(path: &Path) -> io::Result<Option<String>> {
    get_item(&path.to_string_lossy()).map_err(refusal)
}

pub fn write(path: &Path, text: &str) -> io::Result<()> {
    set_item(&path.to_string_lossy(), text).map_err(refusal)
}
