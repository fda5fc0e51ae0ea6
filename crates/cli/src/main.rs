//! The `focalis` command.

mod allocator;
mod choice;
mod failure;
mod input;
mod intake;
mod messages;
mod output;
mod progress;
mod stages;
mod stream;
mod terminal;
mod training;
mod verbs;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::Parser;

use failure::{Failure, Result};

/// Tells what a biomedical text mentions and what it is about.
#[derive(Parser)]
#[command(name = "focalis", version)]
struct Command {
    #[command(subcommand)]
    verb: verbs::Verb,
    /// The number of threads [default: all cores]
    #[arg(long, global = true, value_name = "N", display_order = 100, help_heading = None::<&str>)]
    threads: Option<NonZeroUsize>,
}

fn run(command: Command) -> Result<()> {
    let threads = command.threads.map_or(0, NonZeroUsize::get);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.build_global().map_err(Failure::Threads)?;
    command.verb.run()
}

fn main() -> ExitCode {
    // candle's own pool spins against ours, and only this variable turns it off.
    // SAFETY: no other thread exists yet.
    #[allow(unsafe_code)]
    unsafe {
        std::env::set_var("CANDLE_NUM_THREADS", "1");
    }
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) if failure.is_closed_pipe() => ExitCode::SUCCESS,
        Err(failure) => {
            messages::say(format_args!("error: {failure}"));
            failure.exit_code()
        }
    }
}
