//! The paper's view of a document: its text with one entity's mentions masked.

use focalis_doc::{Document, Entity, IndexedText, SectionKind, Span};

use crate::outline::section_name;

pub(crate) const MASK: &str = "@PATHOGEN$";

/// The whole text in order, as each section's name and masked text.
pub(crate) fn masked_sections(document: &Document, entity: &Entity) -> Vec<(String, String)> {
    let text = IndexedText::new(&document.text);
    let mentions = entity.mentions.iter().filter_map(|&at| document.mentions.get(at));
    let masks = text.merge(mentions.flat_map(|mention| mention.spans.iter().copied()).collect());
    let mut edges: Vec<_> =
        document.sections.iter().flat_map(|section| [section.start, section.end]).collect();
    edges.sort_unstable();
    let starts =
        edges.into_iter().filter_map(|edge| Some((edge, section_name(document.section_at(edge)?))));
    let mut starts: Vec<_> = [(0, "text".to_owned())].into_iter().chain(starts).collect();
    starts.dedup_by(|later, earlier| later.1 == earlier.1);
    let ends = starts.iter().skip(1).map(|&(start, _)| start).chain([text.char_count()]);
    let sections = starts.iter().zip(ends).filter_map(|((start, name), end)| {
        let (mut masked, mut at) = (String::new(), *start);
        for mask in &masks[Span::new(*start, end).among(&masks)] {
            masked += text.slice(Span::new(at, mask.start.max(at)));
            masked += MASK;
            at = mask.end.min(end);
        }
        masked += text.slice(Span::new(at, end.max(at)));
        (!masked.trim().is_empty()).then(|| (name.clone(), masked.trim().to_owned()))
    });
    sections.collect()
}

/// The text with each of the entity's mentions as `@PATHOGEN$`. In a full text each section
/// follows its name, as in `@title: …`.
pub fn masked_text(document: &Document, entity: &Entity) -> String {
    let is_citation = document.sections.iter().all(|section| section.kind <= SectionKind::Abstract);
    let headed = |(name, text)| if is_citation { text } else { format!("@{name}: {text}") };
    masked_sections(document, entity).into_iter().map(headed).collect::<Vec<_>>().join(" ")
}
