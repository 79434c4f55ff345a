//! Jaywalk from the outside. One binary, so that Bevy is linked once.

mod crowds;
mod driving;
mod games;
mod levels;
mod maps;
mod metrics;
mod rounds;
mod steering;
mod support;
mod traffic;

#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "plugin")]
mod plugin;
