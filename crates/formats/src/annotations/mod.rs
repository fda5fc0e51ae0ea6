//! What the annotated formats share: a mention as a file states it, and its way into a document.

mod concepts;
mod flat;
mod references;
mod units;

use focalis_doc::{Document, IndexedText, Mention, Span};
use serde_json::{Map, Value};

use crate::error::{Fault, excerpt};
pub(crate) use concepts::{concept_id, concept_ids};
pub(crate) use flat::covering_spans;
pub(crate) use references::{References, attributes, plain};
pub(crate) use units::{Ruler, Unit};

/// The type of a mention to which its file gives none.
pub(crate) const UNTYPED: &str = "Entity";
/// Among fewer annotations, wrong quotations prove nothing about the text.
const FEWEST_TO_JUDGE: usize = 3;

/// A mention whose offsets are not checked yet, and may count other units than code points.
#[derive(Default)]
pub(crate) struct Claim {
    pub line: usize,
    pub id: Option<String>,
    pub kind: String,
    pub fragments: Vec<(usize, usize)>,
    pub quote: Option<String>,
    pub concepts: Vec<String>,
    pub attributes: Map<String, Value>,
    pub score: Option<f64>,
}

/// One reading of the offsets: the text, and each claim's fragments in it if they are inside.
pub(crate) struct Placement {
    pub document: Document,
    pub spans: Vec<Option<Vec<Span>>>,
}

impl Placement {
    /// Offsets into the whole of `document`'s text that count `unit`, and begin at `first`.
    fn new(document: Document, claims: &[Claim], unit: Unit, first: usize) -> Self {
        let ruler = Ruler::new(&document.text, unit);
        let locate = |offset: usize| ruler.position(offset.checked_sub(first)?);
        let spans =
            claims.iter().map(|claim| claim.spans(|start, end| locate(start).zip(locate(end))));
        Self { spans: spans.collect(), document }
    }

    /// How many claims it puts on the words that they quote.
    pub fn agreement(&self, claims: &[Claim]) -> usize {
        let text = IndexedText::new(&self.document.text);
        let placed = claims.iter().zip(&self.spans);
        placed
            .filter(|(claim, spans)| spans.as_ref().is_some_and(|spans| claim.agrees(spans, &text)))
            .count()
    }

    /// Gives the document its mentions. Its relations must be in it already.
    pub fn finish(self, claims: Vec<Claim>, warnings: &mut Vec<Fault>) -> Result<Document, Fault> {
        let Self { mut document, spans } = self;
        let text = IndexedText::new(&document.text);
        let (mut doubts, mut unrelated, count) = (Vec::new(), Vec::new(), claims.len());
        for (claim, spans) in claims.into_iter().zip(spans) {
            let spans = spans.ok_or_else(|| claim.outside(&document.id, text.char_count()))?;
            if !claim.agrees(&spans, &text) {
                let (quote, found) =
                    (claim.quote.as_deref().unwrap_or_default(), text.join(&spans));
                let cause = misquotation(&document.id, quote, &found);
                unrelated.extend((!is_similar(quote, &found)).then_some(doubts.len()));
                doubts.push(Fault::in_record(claim.line, cause));
            }
            document.mentions.push(claim.into_mention(
                spans,
                &text,
                !document.relations.is_empty(),
            ));
        }
        if count >= FEWEST_TO_JUDGE && 2 * unrelated.len() > count {
            let mut fault = doubts.swap_remove(unrelated[0]);
            fault.cause +=
                "; most of its annotations miss like this, so they belong to another text";
            return Err(fault);
        }
        warnings.append(&mut doubts);
        document.sort_mentions();
        concepts::prefix_relation_ids(&mut document);
        Ok(document)
    }
}

/// Gives `document` the claims as mentions, reading their offsets as their quotations bear out.
pub(crate) fn anchor(
    document: Document,
    claims: Vec<Claim>,
    warnings: &mut Vec<Fault>,
) -> Result<Document, Fault> {
    // The text may have been saved again, with CRLF, after it was annotated.
    let unix = document.text.contains("\r\n").then(|| without_crlf(&document));
    anchor_in_either(document, unix, claims, warnings)
}

/// For a document without sections.
pub(crate) fn without_crlf(document: &Document) -> Document {
    let mut unix = document.clone();
    unix.text = unix.text.replace("\r\n", "\n");
    unix
}

/// Like [`anchor`], where the text that was annotated may be `other` too. `first` wins a tie.
pub(crate) fn anchor_in_either(
    first: Document,
    other: Option<Document>,
    claims: Vec<Claim>,
    warnings: &mut Vec<Fault>,
) -> Result<Document, Fault> {
    let mut best = Placement::new(first, &claims, Unit::CodePoint, 0);
    let mut agreement = best.agreement(&claims);
    // Without quotations a shift cannot be checked, so none is tried.
    if agreement < claims.len() && claims.iter().any(|claim| claim.quote.is_some()) {
        let versions = [Some(best.document.clone()), other];
        // The last reading is for offsets that count a byte-order mark.
        let readings = [
            (Unit::CodePoint, 0),
            (Unit::Byte, 0),
            (Unit::Utf16, 0),
            (Unit::WindowsLine, 0),
            (Unit::CodePoint, 1),
        ];
        for (unit, first) in readings {
            for version in versions.iter().flatten() {
                let placement = Placement::new(version.clone(), &claims, unit, first);
                if placement.agreement(&claims) > agreement {
                    (agreement, best) = (placement.agreement(&claims), placement);
                }
            }
        }
    }
    best.finish(claims, warnings)
}

impl Claim {
    /// Its fragments by `locate`, unless one is outside the text, empty or reversed.
    pub fn spans(
        &self,
        locate: impl Fn(usize, usize) -> Option<(usize, usize)>,
    ) -> Option<Vec<Span>> {
        let located = self.fragments.iter().map(|&(start, end)| locate(start, end));
        let spans: Option<Vec<Span>> =
            located.map(|span| span.filter(|(start, end)| start < end).map(Span::from)).collect();
        spans.filter(|spans| !spans.is_empty())
    }

    /// Tools differ in how they quote a mention with gaps, so white space and ellipses are ignored.
    fn agrees(&self, spans: &[Span], text: &IndexedText) -> bool {
        let Some(quote) = &self.quote else { return true };
        let squeeze = |text: &str| text.replace(char::is_whitespace, "");
        if let [span] = spans {
            return text.slice(*span).split_whitespace().eq(quote.split_whitespace());
        }
        let sorted = text.merge(spans.to_vec());
        let extent = Span::new(sorted[0].start, sorted[sorted.len() - 1].end);
        let bare =
            ["[...]", "...", "…"].iter().fold(quote.clone(), |quote, mark| quote.replace(mark, ""));
        let forms = [text.join(spans), text.join(&sorted), text.slice(extent).to_owned()];
        forms.iter().any(|form| [squeeze(quote), squeeze(&bare)].contains(&squeeze(form)))
    }

    fn outside(&self, document: &str, length: usize) -> Fault {
        let quoted = self.quote.as_deref().map(|quote| format!(" of {}", excerpt(quote)));
        let cause = format!(
            "the offsets {:?}{} are no stretch of the text of {document:?}, which has {length} characters",
            self.fragments,
            quoted.unwrap_or_default()
        );
        Fault::in_record(self.line, cause)
    }

    /// The file's id for it is kept only where a relation may refer to it.
    fn into_mention(self, spans: Vec<Span>, text: &IndexedText, keeps_id: bool) -> Mention {
        let kind = if self.kind.is_empty() { UNTYPED.into() } else { self.kind };
        let mut mention = Mention::new(kind, spans, text);
        mention.set_concept_ids(self.concepts);
        mention.score = self.score;
        mention.other.extend(self.id.filter(|_| keeps_id).map(|id| ("id".to_owned(), id.into())));
        if !self.attributes.is_empty() {
            mention.other.insert("attributes".into(), self.attributes.into());
        }
        mention
    }
}

pub(crate) fn misquotation(document: &str, quote: &str, found: &str) -> String {
    let (quote, found) = (excerpt(quote), excerpt(found));
    format!("an annotation of {document:?} quotes {quote}, but its offsets give {found}")
}

/// Whether at least half of the shorter text's letter pairs are in the other too.
fn is_similar(one: &str, other: &str) -> bool {
    let pairs = |text: &str| -> std::collections::HashSet<(char, char)> {
        let text = text.to_lowercase();
        std::iter::once(' ').chain(text.chars()).zip(text.chars()).collect()
    };
    let (one, other) = (pairs(one), pairs(other));
    2 * one.intersection(&other).count() >= one.len().min(other.len())
}
