//! Standard error: notes, warnings and the progress bar that they must not garble.

use std::fmt::Display;
use std::io::Write;
use std::sync::LazyLock;

use focalis::io::printable;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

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

/// Hides the progress bar while `write` uses the terminal.
pub fn without_bar<T>(write: impl FnOnce() -> T) -> T {
    BARS.suspend(write)
}
