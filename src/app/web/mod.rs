//! What the scripts in `web/` call, and what the engine asks of them.

pub(super) mod storage;

use std::sync::Arc;

use bevy::{prelude::*, winit::WinitSettings};
use wasm_bindgen::prelude::*;

use super::{
    Frame,
    session::{Device, Exhibit, Page, Session},
};
use crate::{
    level::{Level, Source},
    round::Recording,
};

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    fn download(name: &str, bytes: &[u8]);
    fn fail(message: &str);
    #[wasm_bindgen(js_name = isInView)]
    fn is_in_view() -> bool;
    #[wasm_bindgen(js_name = noteFrame)]
    fn note_frame(claimed_edges: &[f32]);
}

/// A level or a recording, while the files that it names are being fetched.
#[wasm_bindgen]
pub struct Show {
    exhibit: Exhibit,
    is_bundled: bool,
}

#[wasm_bindgen]
impl Show {
    /// The bundled level of this name.
    pub fn bundled(name: &str) -> Result<Show, String> {
        let source = Source::open(name).map_err(|report| report.to_string())?;
        Ok(Self { exhibit: Exhibit { source, ..default() }, is_bundled: true })
    }

    /// A level file.
    pub fn level(name: &str, text: &str) -> Show {
        Self { exhibit: Exhibit { source: Source::from_text(name, text), ..default() }, is_bundled: false }
    }

    /// A recording, which holds its level.
    pub fn recording(name: &str, json: &str) -> Result<Show, String> {
        let replay = Recording::from_json(name, json)?;
        Ok(Self {
            exhibit: Exhibit { source: replay.level.clone(), replay: Some(replay), ..default() },
            is_bundled: false,
        })
    }

    /// A file that the level names and that has not been added.
    #[wasm_bindgen(js_name = missingFile)]
    pub fn missing_file(&self) -> Option<String> {
        Level::new(self.exhibit.source.clone()).err()?.missing_files.pop()
    }

    /// Takes a file that the level names.
    #[wasm_bindgen(js_name = addFile)]
    pub fn add_file(&mut self, path: String, text: String) {
        self.exhibit.source.files.insert(path, text);
    }

    /// The pictures that the level names, once it has all its other files.
    pub fn pictures(&self) -> Result<Vec<String>, String> {
        let level = Level::new(self.exhibit.source.clone()).map_err(|report| report.to_string())?;
        Ok(level.pictures().into_iter().map(str::to_owned).collect())
    }

    /// Takes a picture's bytes, or why there are none.
    #[wasm_bindgen(js_name = addPicture)]
    pub fn add_picture(&mut self, path: String, bytes: Option<Vec<u8>>, problem: String) {
        Arc::make_mut(&mut self.exhibit.pictures).insert(path, bytes.ok_or(problem));
    }

    /// Runs it on the page's `<canvas id="jaywalk">`.
    pub fn start(self, seed: Option<String>, intro: bool, is_on_touch: bool) -> Result<(), String> {
        let seed = seed
            .map(|seed| seed.trim().parse().map_err(|_| format!("init-seed must be a whole number, not `{seed}`")))
            .transpose()?;
        let mut session = self.exhibit.open(seed, intro).map_err(|report| report.to_string())?;
        session.page = Some(Page { exhibit: (!self.is_bundled).then_some(self.exhibit), download: Box::new(download) });
        session.device = if is_on_touch { Device::Touch } else { Device::Keyboard };
        // Unfocused, so that it does not take the keyboard from the page until it is clicked.
        let window =
            Window { canvas: Some("#jaywalk".into()), fit_canvas_to_parent: true, focused: false, ..default() };
        let mut app = super::build(session, window);
        // After Bevy's own hook, which only logs.
        std::panic::set_hook(Box::new(|panic| fail(&panic.to_string())));
        // Also without the focus, frames come only by requestAnimationFrame, which the page holds back out of view.
        app.insert_resource(WinitSettings::continuous())
            .add_systems(Update, follow_the_reader.in_set(Frame::Input))
            .add_systems(Last, report)
            .run();
        Ok(())
    }
}

fn follow_the_reader(mut session: ResMut<Session>) {
    session.clock.is_unwatched = !is_in_view();
}

fn report(session: Res<Session>) {
    let edges = session.claimed.iter().flat_map(|rect| [rect.left(), rect.top(), rect.right(), rect.bottom()]);
    note_frame(&edges.collect::<Vec<_>>());
}
