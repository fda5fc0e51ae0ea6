//! The `focalis` command as a function, which the binary and the Python package share.

mod allocator;
mod call;
mod choice;
mod corpus;
mod curves;
mod failure;
mod input;
mod intake;
mod latest;
mod messages;
mod output;
mod progress;
mod stages;
mod stream;
mod terminal;
mod totals;
mod training;
mod verbs;

use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroUsize;

use clap::{CommandFactory, FromArgMatches, Parser};

use call::Call;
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

impl Command {
    fn run(self, call: &Call) -> Result<()> {
        let threads = self.threads.map_or(0, NonZeroUsize::get);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build_global().map_err(Failure::Threads)?;
        self.verb.run(call)
    }
}

/// Runs the command, once in a process, and gives its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let mut grammar = Command::command();
    let words = std::iter::once("focalis".into()).chain(arguments);
    let parsed = grammar
        .try_get_matches_from_mut(words)
        .and_then(|matches| Ok((Command::from_arg_matches(&matches)?, matches)));
    let status = match parsed.map(|(command, all)| command.run(&Call::new(&grammar, &all))) {
        Ok(Ok(())) => 0,
        Ok(Err(failure)) if failure.is_closed_pipe() => 0,
        Ok(Err(failure)) => {
            messages::say(format_args!("error: {failure}"));
            failure.exit_status()
        }
        Err(usage) => {
            let _ = usage.print();
            if usage.use_stderr() { 2 } else { 0 }
        }
    };
    // Inside Python, nothing else does.
    let _ = std::io::stdout().flush();
    status
}
