//! The self-contained page that shows documents, scores and training curves.
//!
//! A page is [`start`], then any number of [`write_item`], then [`END`].

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use ring::digest::{SHA256, digest};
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

macro_rules! script {
    ($page:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $page, ".js"))
    };
}

const STYLE: &str = concat!(
    include_str!("../web/styles/base.css"),
    include_str!("../web/styles/text.css"),
    include_str!("../web/styles/article.css"),
    include_str!("../web/styles/corpus.css"),
    include_str!("../web/styles/figures.css"),
    include_str!("../web/styles/app.css"),
);

/// What follows the last item.
pub const END: &str = "</body>\n</html>\n";

/// All that comes before the first item. Its policy lets nothing run but our own script, and only
/// the server's page reach anything.
pub fn start(page: Page) -> String {
    let (title, script, reach) = match page {
        Page::Report => ("Focalis report", script!("report"), "none"),
        Page::App => ("Focalis", script!("app"), "self"),
        Page::Evaluation => ("Focalis scores", script!("evaluation"), "none"),
        Page::Training => ("Focalis training", script!("training"), "none"),
    };
    // A browser hashes the text after it has dropped the carriage returns of a Windows checkout.
    let style = STYLE.replace('\r', "");
    let (script_hash, style_hash) = (policy_hash(script), policy_hash(&style));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src '{script_hash}'; style-src '{style_hash}'; connect-src '{reach}'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<script type="module">{script}</script>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
"#
    )
}

fn policy_hash(source: &str) -> String {
    format!("sha256-{}", BASE64_STANDARD.encode(digest(&SHA256, source.as_bytes())))
}

/// Writes data for the page's script.
pub fn write_item(output: &mut dyn Write, item: &impl Serialize) -> io::Result<()> {
    // Without a `<`, no text can end the element or open a comment in it.
    let json = serde_json::to_string(item)?.replace('<', "\\u003c");
    writeln!(output, "<script type=\"application/json\">{json}</script>")
}
