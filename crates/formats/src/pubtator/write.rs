use std::io::{self, Write};

use focalis_doc::{Document, IndexedText, SectionKind};
use serde_json::Value;

use super::DETAIL;
use crate::annotations::{attributes, plain};
use crate::output::{Loss, Losses};

pub(crate) fn write(
    output: &mut dyn Write,
    document: &Document,
    losses: &mut Losses,
) -> io::Result<()> {
    let id = losses.name(&document.id, |c| c == '|' || c.is_control());
    let (title, rest) = split(document);
    let mut flatten = |text: &str| {
        losses.add(Loss::LineBreaks, text.matches(['\n', '\r']).count());
        text.replace(['\n', '\r'], " ")
    };
    writeln!(output, "{id}|t|{}\n{id}|a|{}", flatten(title), flatten(rest))?;
    let text = IndexedText::new(&document.text);
    for mention in &document.mentions {
        losses.add(Loss::Gaps, usize::from(mention.is_discontinuous()));
        let (span, kind) = (mention.extent(), losses.name(&mention.kind, char::is_control));
        let concepts = cell(&mention.concept_ids().collect::<Vec<_>>().join("|"));
        let (quote, detail) = (cell(text.slice(span)), detail(attributes(mention), losses));
        writeln!(
            output,
            "{id}\t{}\t{}\t{quote}\t{kind}\t{concepts}{detail}",
            span.start, span.end
        )?;
    }
    for relation in &document.relations {
        let concepts =
            relation.arguments.iter().map(|argument| argument.concept.as_deref().map(cell));
        match concepts.collect::<Option<Vec<_>>>() {
            Some(concepts)
                if matches!(concepts.len(), 1 | 2) && relation.kind.parse::<i64>().is_err() =>
            {
                let detail = detail(relation.attributes.iter(), losses);
                writeln!(
                    output,
                    "{id}\t{}\t{}{detail}",
                    cell(&relation.kind),
                    concepts.join("\t")
                )?;
            }
            _ => losses.add(Loss::Relations, 1),
        }
    }
    writeln!(output)
}

/// Title and abstract. The white space between them is the one character that readers put back.
fn split(document: &Document) -> (&str, &str) {
    let text = &document.text;
    let title = document.sections.first().filter(|section| section.kind == SectionKind::Title);
    let after_title = title.and_then(|title| text.char_indices().nth(title.end));
    let gap = after_title.filter(|(_, gap)| matches!(gap, '\n' | ' ')).map(|(at, _)| at);
    match gap.or_else(|| text.find('\n')) {
        Some(at) if at + 1 < text.len() => (&text[..at], &text[at + 1..]),
        _ => (text, ""),
    }
}

fn cell(text: &str) -> String {
    text.replace(['\t', '\n', '\r'], " ")
}

/// The last column with its tab, if there is one.
fn detail<'a>(
    attributes: impl Iterator<Item = (&'a String, &'a Value)>,
    losses: &mut Losses,
) -> String {
    let (kept, lost): (Vec<_>, Vec<_>) = attributes.partition(|(name, _)| *name == DETAIL);
    losses.add(Loss::Attributes, lost.len());
    kept.first().map(|(_, value)| format!("\t{}", cell(&plain(value)))).unwrap_or_default()
}
