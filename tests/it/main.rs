//! Jaywalk from the outside. One binary, so that Bevy is linked once.

mod contacts;
mod crowds;
mod docs;
mod driving;
mod fluency;
mod games;
mod jams;
mod levels;
mod limits;
mod maps;
mod metrics;
mod painting;
mod pedestrians;
mod recordings;
mod rounds;
mod saving;
mod steering;
mod streets;
mod support;
mod towns;
mod traffic;
mod urges;
mod walking;

#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod desk;
#[cfg(feature = "cli")]
mod multitudes;
mod outputs;
#[cfg(feature = "plugin")]
mod plugin;
#[cfg(feature = "cli")]
mod reports;
#[cfg(feature = "cli")]
mod tiled;
#[cfg(feature = "cli")]
mod verdicts;
