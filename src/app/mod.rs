//! The Bevy window. It draws a round and feeds it input, and holds no rules.

mod camera;
#[cfg(not(target_family = "wasm"))]
mod capture;
mod draw;
mod input;
mod painter;
mod render;
mod session;
mod sound;
mod ui;
#[cfg(all(feature = "web", target_family = "wasm"))]
mod web;

#[cfg(test)]
mod tests;

pub use session::Launch;

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use bevy::{ecs::schedule::SingleThreadedExecutor, log::LogPlugin, prelude::*, window::WindowCloseRequested};

use session::{Leaving, Session};

/// The parts of a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Frame {
    Input,
    Step,
    Draw,
}

/// Set by the first frame. A panic before that is Bevy failing to get a display or a graphics driver.
static HAS_STARTED: AtomicBool = AtomicBool::new(false);

/// Opens the window, and returns when it has been closed or `stop` is set.
pub fn run(launch: Launch, stop: Arc<AtomicBool>) -> Result<(), String> {
    let window = Window { title: "Jaywalk".into(), resolution: (1280, 720).into(), ..default() };
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if HAS_STARTED.load(Ordering::Relaxed) {
            usual_hook(panic);
        }
    }));
    let mut session = Session::new(launch);
    session.remember_level();
    let obey = move |mut session: ResMut<Session>| session.has_quit |= stop.load(Ordering::Relaxed);
    match panic::catch_unwind(AssertUnwindSafe(|| build(session, window).add_systems(First, obey).run())) {
        Ok(AppExit::Success) => Ok(()),
        Ok(AppExit::Error(_)) => Err("the window closed with an error".into()),
        Err(panic) if HAS_STARTED.load(Ordering::Relaxed) => panic::resume_unwind(panic),
        Err(panic) => {
            let detail = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied())
                .unwrap_or_default();
            let cause = match detail {
                _ if detail.contains("GPU") => "there is no graphics driver (Vulkan, Metal or DirectX 12)",
                _ if detail.contains("event loop") => "there is no display",
                _ => detail,
            };
            Err(format!(
                "cannot open a window: {cause}\nThese work without one: jaywalk run, compare, sweep, tune, bots, route and check. Try `jaywalk run crosswalk`."
            ))
        }
    }
}

fn build(session: Session, window: Window) -> App {
    let windows = WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(windows).set(LogPlugin { level: bevy::log::Level::ERROR, ..default() }))
        .insert_resource(session)
        .add_plugins((play, input::devices, sound::plugin, render::plugin, ui::plugin))
        .add_systems(First, begin_frame)
        .add_systems(Last, (close, end_frame));
    #[cfg(not(target_family = "wasm"))]
    app.add_plugins(capture::plugin);
    // The systems are few and short, so handing them to other threads costs more than running them.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app
}

/// All that playing needs besides a window: keys in, steps out.
fn play(app: &mut App) {
    app.init_resource::<input::Pad>()
        .configure_sets(Update, (Frame::Input, Frame::Step, Frame::Draw).chain())
        .add_systems(Update, input::read_keys.in_set(Frame::Input))
        .add_systems(Update, advance.in_set(Frame::Step));
}

fn begin_frame(mut session: ResMut<Session>) {
    HAS_STARTED.store(true, Ordering::Relaxed);
    session.stopwatch.begin_frame();
}

fn end_frame(mut session: ResMut<Session>, time: Res<Time<Real>>) {
    session.stopwatch.end_frame(time.delta_secs());
}

fn advance(mut session: ResMut<Session>, time: Res<Time<Real>>) {
    session.advance(time.delta_secs());
}

fn close(
    mut session: ResMut<Session>,
    mut requests: MessageReader<WindowCloseRequested>,
    mut exit: MessageWriter<AppExit>,
) {
    if requests.read().count() > 0 {
        session.leave(Leaving::Quit);
    }
    if session.has_quit {
        exit.write(AppExit::Success);
    }
}
