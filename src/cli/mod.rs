//! The command line: arguments and printing.

mod bots;
mod compare;
mod destination;
mod figures;
mod files;
mod options;
mod output;
mod play;
mod route;
mod run;
mod search;

use std::{
    process::ExitCode,
    sync::{Arc, atomic::AtomicBool},
};

use clap::{Parser, Subcommand};

use output::Failure;

/// A 2D steering sandbox. With no command, it opens the crosswalk level.
#[derive(Parser)]
#[command(
    name = "jaywalk",
    version,
    after_help = "LEVEL is the path of a level file, or a name from `jaywalk levels`."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Threads to use [default: all cores]. Results do not depend on it
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Open a level in the window
    Play(play::Play),
    /// Run a level without a window, and print a summary
    Run(run::Run),
    /// List every error and warning in level files
    Check(files::Check),
    /// Print the shortest way between two tiles
    Route(route::Route),
    /// Run a level in each mode, and set the figures side by side
    Compare(compare::Compare),
    /// Run a grid of values on several seeds
    Sweep(search::Sweep),
    /// Search for the values that meet some wishes
    Tune(search::Tune),
    /// Let scripted players play a level's game, and print how they fare
    Bots(bots::Bots),
    /// List the bundled levels
    Levels(files::Levels),
    /// Start a level file
    New(files::New),
    /// Print the JSON Schema of level files, for editors
    Schema(files::Schema),
}

/// A flag that Ctrl-C and SIGTERM set from now on, in place of ending the program.
fn interruption() -> Result<Arc<AtomicBool>, String> {
    let flag = Arc::default();
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&flag)).map_err(|error| error.to_string())?;
    }
    Ok(flag)
}

/// Runs the program: 0 when done, 1 for bad input or no result, 2 for wrong usage.
pub fn main() -> ExitCode {
    let Cli { command, threads } = Cli::parse();
    let pool =
        threads.map_or(Ok(()), |threads| rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global());
    let result = pool.map_err(|error| Failure::from(error.to_string())).and_then(|()| {
        match command.unwrap_or(Command::Play(play::Play::default())) {
            Command::Play(command) => command.run(),
            Command::Run(command) => command.run(),
            Command::Check(command) => command.run(),
            Command::Route(command) => command.run(),
            Command::Compare(command) => command.run(),
            Command::Sweep(command) => command.run(),
            Command::Tune(command) => command.run(),
            Command::Bots(command) => command.run(),
            Command::Levels(command) => command.run(),
            Command::New(command) => command.run(),
            Command::Schema(command) => command.run(),
        }
    });
    result.map_or_else(Failure::show, |()| ExitCode::SUCCESS)
}
