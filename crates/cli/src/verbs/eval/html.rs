//! The scores, with gold against predicted, as a page.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use focalis::Document;
use focalis_viewer::{END, Page, start, write_item};
use serde_json::json;

use super::Report;

impl Report {
    /// Each side is a file and its documents.
    pub(super) fn to_html(
        &self,
        (gold_file, gold): (&Path, Vec<Document>),
        (predicted_file, predicted): (&Path, Vec<Document>),
        types: &[String],
    ) -> io::Result<Vec<u8>> {
        let mut page = start(Page::Evaluation).into_bytes();
        let name = |path: &Path| path.file_name().unwrap_or(path.as_ref()).display().to_string();
        let files = json!({"gold": name(gold_file), "predicted": name(predicted_file),
            "report": self.to_json()});
        write_item(&mut page, &files)?;
        let scored = |mut document: Document| {
            if !types.is_empty() {
                document.retain_types(types);
            }
            document.frames.clear();
            document
        };
        let predicted: HashMap<_, _> =
            predicted.into_iter().map(|document| (document.id.clone(), scored(document))).collect();
        for gold in gold.into_iter().map(scored) {
            write_item(&mut page, &json!({"gold": gold, "predicted": predicted.get(&gold.id)}))?;
        }
        page.extend(END.as_bytes());
        Ok(page)
    }
}
