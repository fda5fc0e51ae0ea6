//! Putting the passages of a document into one text, and finding BioC's offsets in it.

use focalis_doc::{Document, Section, SectionKind, Span};

use super::model::{Infons, Passage};
use crate::annotations::{Ruler, Unit, plain};

/// Gaps up to this size are filled with spaces, so that offsets in characters stay as they were.
const WIDEST_GAP: usize = 1000;

/// A passage or sentence that has text.
struct Piece {
    passage: usize,
    stated: usize,
    start: usize,
    ruler: Ruler,
}

pub(super) struct Layout {
    pieces: Vec<Piece>,
    /// How many pieces begin right after the one before, which tells the unit without annotations.
    pub snug: usize,
}

impl Layout {
    /// Gives `document` its text and sections, taking the offsets to count `unit`.
    pub fn new(document: &mut Document, passages: &[Passage], unit: Unit) -> Self {
        let (mut layout, mut length, mut stated_end) = (Self { pieces: Vec::new(), snug: 0 }, 0, 0);
        for (number, passage) in passages.iter().enumerate() {
            let parts = if passage.text.is_empty() {
                &passage.sentences[..]
            } else {
                std::slice::from_ref(passage)
            };
            let mut section_start = None;
            for part in parts.iter().filter(|part| !part.text.is_empty()) {
                let stated_gap =
                    part.offset.checked_sub(stated_end).filter(|&gap| gap <= WIDEST_GAP);
                layout.snug += usize::from(matches!(stated_gap, Some(0 | 1)));
                let would_glue = document.text.ends_with(|c: char| !c.is_whitespace())
                    && !part.text.starts_with(char::is_whitespace);
                let gap =
                    stated_gap.unwrap_or(usize::from(length > 0)).max(usize::from(would_glue));
                let last = if section_start.is_none() { '\n' } else { ' ' };
                document.text.extend((1..=gap).map(|at| if at == gap { last } else { ' ' }));
                document.text.push_str(&part.text);
                let piece = Piece {
                    passage: number,
                    stated: part.offset,
                    start: length + gap,
                    ruler: Ruler::new(&part.text, unit),
                };
                section_start.get_or_insert(piece.start);
                length = piece.start + part.text.chars().count();
                stated_end = part.offset.saturating_add(piece.ruler.length());
                layout.pieces.push(piece);
            }
            if let Some((start, kind)) = section_start.zip(kind_of(&passage.infons)) {
                let heading = passage.infons.get("heading").map(|heading| plain(heading).into());
                let blank = document.text.chars().rev().take_while(|c| c.is_whitespace()).count();
                document.sections.push(Section::new(
                    kind,
                    heading,
                    Span::new(start, start.max(length - blank)),
                ));
            }
        }
        layout
    }

    /// Where a stretch of the document's offsets lies. Its own passage is tried first, because
    /// some files give several passages the same offset.
    pub fn locate(
        &self,
        passage: Option<usize>,
        start: usize,
        end: usize,
    ) -> Option<(usize, usize)> {
        let own = match passage {
            Some(own) => {
                let from = self.pieces.partition_point(|piece| piece.passage < own);
                &self.pieces[from..self.pieces.partition_point(|piece| piece.passage <= own)]
            }
            None => &[],
        };
        // An offset where two pieces touch starts the second, or ends the first.
        let position = |offset: usize, is_end: bool| {
            [own, &self.pieces].into_iter().find_map(|pieces| {
                let after = pieces.partition_point(|piece| {
                    piece.stated < offset || (piece.stated == offset && !is_end)
                });
                let piece = pieces[..after].last()?;
                Some(piece.start + piece.ruler.position(offset.checked_sub(piece.stated)?)?)
            })
        };
        position(start, false).zip(position(end, true))
    }
}

/// From PMC's `section_type`, or else from `type`. A passage with neither is no section.
fn kind_of(infons: &Infons) -> Option<SectionKind> {
    let name = |key| infons.get(key).map(|name| plain(name).to_lowercase());
    let (section, kind) = (name("section_type"), name("type"));
    if kind.as_deref().is_some_and(|kind| kind.ends_with("caption")) {
        return Some(SectionKind::Caption);
    }
    Some(match &*section.or(kind)? {
        "title" | "front" => SectionKind::Title,
        "abstract" => SectionKind::Abstract,
        "intro" | "introduction" => SectionKind::Introduction,
        "methods" => SectionKind::Methods,
        "results" | "case" => SectionKind::Results,
        "discuss" | "discussion" => SectionKind::Discussion,
        "concl" | "conclusions" => SectionKind::Conclusions,
        "fig" => SectionKind::Caption,
        "table" => SectionKind::Table,
        _ => SectionKind::Other,
    })
}
