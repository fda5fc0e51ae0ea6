//! The self-contained page that shows documents, scores and training curves.
//!
//! A page is [`start`], then any number of [`write_item`], then [`END`].

use std::io::{self, Write};

use serde::Serialize;

/// What a page shows, and so what its items are.
#[derive(Clone, Copy, Debug)]
pub enum Page {
    /// Each item is `{document, sentences?}`.
    Report,
    /// The server's page. Its one item is `{request_limit, file_limit}`.
    App,
    /// `{gold, predicted, report}`, then `{gold, predicted}` for each document.
    Evaluation,
    /// One item, `{steps, losses, epochs}`.
    Training,
}

/// What follows the last item.
pub const END: &str = "</body>\n</html>\n";

/// All that comes before the first item.
pub fn start(page: Page) -> String {
    format!("<!doctype html>\n<html>\n<body data-page=\"{page:?}\">\n")
}

/// Writes data for the page's script.
pub fn write_item(output: &mut dyn Write, item: &impl Serialize) -> io::Result<()> {
    // Without a `<`, no text can end the element or open a comment in it.
    let json = serde_json::to_string(item)?.replace('<', "\\u003c");
    writeln!(output, "<script type=\"application/json\">{json}</script>")
}
