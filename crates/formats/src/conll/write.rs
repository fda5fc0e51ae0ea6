use std::io::{self, Write};

use focalis_doc::{Document, IndexedText, Span, split_sentences, split_words};

use super::TEXT_COMMENT;
use crate::annotations::{attributes, covering_spans};
use crate::output::{Loss, Losses};

/// Writes token, start, end and IOB2 tag. Words are cut further where a mention ends inside one.
pub(crate) fn write(
    output: &mut dyn Write,
    document: &Document,
    losses: &mut Losses,
) -> io::Result<()> {
    let flat = covering_spans(&document.mentions);
    losses.add(Loss::Overlaps, document.mentions.len() - flat.len());
    losses.add(Loss::Relations, document.relations.len());
    for (_, mention) in &flat {
        losses.add(Loss::Gaps, usize::from(mention.is_discontinuous()));
        losses.add(Loss::Concepts, mention.concept_ids().count());
        losses.add(Loss::Attributes, attributes(mention).count());
    }
    let kinds: Vec<String> =
        flat.iter().map(|(_, m)| losses.name(&m.kind, char::is_whitespace)).collect();
    writeln!(output, "# doc_id = {}", losses.name(&document.id, char::is_control))?;
    writeln!(output, "{TEXT_COMMENT}{}", serde_json::to_string(&document.text)?)?;
    let (words, text) = (split_words(&document.text), IndexedText::new(&document.text));
    let mut tagged_last = None;
    for sentence in split_sentences(&words, &document.sections) {
        let mut end = 0;
        for word in &words[sentence] {
            end = word.span.start;
            while end < word.span.end {
                let start = end;
                let next = flat.partition_point(|(span, _)| span.end <= start);
                let span =
                    flat.get(next).map_or(Span::new(usize::MAX, usize::MAX), |&(span, _)| span);
                let is_inside = span.start <= start;
                end = word.span.end.min(if is_inside { span.end } else { span.start });
                write!(output, "{}\t{start}\t{end}\t", text.slice(Span::new(start, end)))?;
                match is_inside.then(|| tagged_last.replace(next) == Some(next)) {
                    None => writeln!(output, "O")?,
                    Some(false) => writeln!(output, "B-{}", kinds[next])?,
                    Some(true) => writeln!(output, "I-{}", kinds[next])?,
                }
            }
        }
        let splits_mention = tagged_last.is_some_and(|last: usize| flat[last].0.end > end);
        if !splits_mention {
            writeln!(output)?;
        }
    }
    Ok(())
}
