//! Saving what the window shows: a screenshot as PNG, and a clip as GIF. Other threads do the packing.

mod animation;

use std::{
    sync::mpsc::{self, SyncSender},
    thread::{self, JoinHandle},
};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};

use super::{Frame, session::Session};
use crate::level::replace_file;
use animation::Picture;

/// The most pixels along a side of a GIF. A larger stage is shrunk by a whole number, which keeps letters clear.
const LONGEST_SIDE: u32 = 800;
/// Points at the top of the stage that show a clip's progress, and are left out of it.
pub(super) const PROGRESS_HEIGHT: f32 = 4.0;
/// The most full-size pictures that wait for their thread.
const QUEUE: usize = 8;

type Packed = Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>>;
/// The number of a picture, the window's pixels, and the part of them that is wanted.
type Shot = (u64, Image, URect);

/// A file that is being made.
struct Job {
    stem: String,
    extension: &'static str,
    thread: JoinHandle<Packed>,
}

#[derive(Resource, Default)]
struct Darkroom {
    jobs: Vec<Job>,
    /// Where the pictures of the clip that is being played go.
    clip: Option<SyncSender<Shot>>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Darkroom>().add_systems(Update, (shoot, save).in_set(Frame::Draw));
}

impl Darkroom {
    /// Starts a thread that waits for the shots sent to it, and packs them.
    fn open(
        &mut self,
        session: &Session,
        extension: &'static str,
        pack: impl FnOnce(mpsc::IntoIter<Shot>) -> Packed + Send + 'static,
    ) -> SyncSender<Shot> {
        let (sender, shots) = mpsc::sync_channel(QUEUE);
        let stem = format!("{}-{}", session.level().source.stem(), session.seed);
        self.jobs.push(Job { stem, extension, thread: thread::spawn(move || pack(shots.into_iter())) });
        sender
    }
}

fn as_png(mut shots: impl Iterator<Item = Shot>) -> Packed {
    let (pixels, mut bytes) =
        (shots.next().ok_or("the window gave no picture")?.1.try_into_dynamic()?.to_rgb8(), Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}

fn as_gif(shots: impl Iterator<Item = Shot>, picture_time: f32) -> Packed {
    let (mut pictures, mut size) = (std::collections::BTreeMap::new(), None);
    for (number, image, part) in shots {
        // The first picture sets the size, whatever becomes of the window.
        let shrunk = || part.size() / part.size().max_element().div_ceil(LONGEST_SIDE).max(1);
        let size = *size.get_or_insert_with(|| shrunk().max(UVec2::ONE));
        let wanted = image.try_into_dynamic()?.crop_imm(part.min.x, part.min.y, part.width(), part.height());
        if wanted.width() > 0 && wanted.height() > 0 {
            let pixels = wanted.thumbnail_exact(size.x, size.y).to_rgb8().into_raw();
            pictures.insert(number, Picture { size: size.as_u16vec2().into(), pixels });
        }
    }
    Ok(animation::encode(&pictures.into_values().collect::<Vec<_>>(), picture_time)?)
}

fn shoot(
    mut session: ResMut<Session>,
    mut darkroom: ResMut<Darkroom>,
    window: Single<&Window>,
    mut commands: Commands,
) {
    let corners = [session.stage.min + bevy_egui::egui::vec2(0.0, PROGRESS_HEIGHT), session.stage.max];
    let [min, max] = corners.map(|corner| (Vec2::new(corner.x, corner.y) * window.scale_factor()).as_uvec2());
    let mut ask = |number: u64, to: SyncSender<Shot>| {
        commands.spawn(Screenshot::primary_window()).observe(move |shot: On<ScreenshotCaptured>| {
            // A thread that has given up says why by itself.
            let _ = to.send((number, shot.image.clone(), URect::from_corners(min, max)));
        });
    };
    // Bevy takes only one picture of a window in a frame.
    match session.capture.clip.as_ref().map(|clip| (clip.picture, clip.picture_time)) {
        Some((Some(number), time)) => {
            let to = darkroom
                .clip
                .take()
                .unwrap_or_else(|| darkroom.open(&session, "gif", move |shots| as_gif(shots, time)));
            ask(number, darkroom.clip.insert(to).clone());
        }
        Some((None, _)) => {}
        None if darkroom.clip.take().is_some() => session.tell("Making the GIF…"),
        None if std::mem::take(&mut session.capture.wants_screenshot) => ask(0, darkroom.open(&session, "png", as_png)),
        None => {}
    }
}

fn save(mut session: ResMut<Session>, mut darkroom: ResMut<Darkroom>, pending: Query<(), With<Screenshot>>) {
    // A file whose pictures are all in is worth a moment's wait before the program ends.
    let must_finish = session.has_quit && pending.is_empty() && darkroom.clip.is_none();
    for Job { stem, extension, thread } in darkroom.jobs.extract_if(.., |job| must_finish || job.thread.is_finished()) {
        let (path, packed) = (session.free_name(&stem, extension), thread.join());
        let packed = packed.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        session.tell(match packed.and_then(|bytes| Ok(replace_file(&path, |file| file.write_all(&bytes))?)) {
            Ok(()) => format!("Saved {}", path.display()),
            Err(problem) => format!("cannot write {}: {problem}", path.display()),
        });
    }
}
