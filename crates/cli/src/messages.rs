//! Standard error: notes, warnings and the progress bar that they must not garble.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use focalis::io::printable;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

const LOG_INTERVAL: Duration = Duration::from_secs(60);

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Writes a line. Messages quote the input, so control characters are escaped.
pub fn say(message: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = BARS.suspend(|| writeln!(std::io::stderr(), "{}", printable(&message.to_string())));
}

pub fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}

/// A bar that shows only in a terminal, and clears itself when dropped.
pub fn progress_bar(template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    BARS.add(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear))
}

/// What stands in for a bar where standard error is no terminal: a line a minute.
pub struct Log(Instant);

impl Default for Log {
    fn default() -> Self {
        Self(Instant::now())
    }
}

impl Log {
    pub fn now_and_then(&mut self, message: impl Display) {
        if self.0.elapsed() >= LOG_INTERVAL && !std::io::stderr().is_terminal() {
            say(message);
            self.0 = Instant::now();
        }
    }
}

/// Hides the progress bar while `write` uses the terminal.
pub fn without_bar<T>(write: impl FnOnce() -> T) -> T {
    BARS.suspend(write)
}
