//! Writing and reading again keeps all that a format can hold, for any Unicode.

use focalis_doc::{Document, IndexedText, Mention, Record, Section, SectionKind, Span};
use focalis_formats::{Loss, OutputFormat, Writer};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::parquet::to_parquet;
use crate::{documents_of, folder, read, read_path, write, write_all};

const KINDS: [SectionKind; 3] = [SectionKind::Title, SectionKind::Abstract, SectionKind::Table];

/// Text in pieces, with sections and with mentions whose fragments begin and end on a piece.
fn document() -> impl Strategy<Value = Document> {
    let piece = (r#"([^\pC\s]|[a-c<&"|#.;]){1,4}"#, r"[ \n\r\t\u{a0}\u{2028}]{0,2}", 0..12_usize);
    let mention = (
        r"\pL[\pL\pN_-]{0,5}",
        vec((0..20_usize, 0..3_usize), 1..4),
        vec(r"[A-Z]{1,4}:[\pL\pN]{1,5}", 0..3),
    );
    (vec(piece, 0..20), vec(mention, 0..6)).prop_map(|(pieces, mentions)| {
        let (mut document, mut spans) = (Document::default(), Vec::new());
        for (word, gap, section) in pieces {
            let start = document.text.chars().count();
            let span = Span::new(start, start + word.chars().count());
            document
                .sections
                .extend(KINDS.get(section).map(|&kind| Section::new(kind, None, span)));
            document.text += &(word + &gap);
            spans.push(span);
        }
        let text = IndexedText::new(&document.text);
        for (kind, ranges, concepts) in mentions.into_iter().filter(|_| !spans.is_empty()) {
            let fragment = |(first, more): (usize, usize)| {
                let first = first % spans.len();
                Span::new(spans[first].start, spans[(first + more).min(spans.len() - 1)].end)
            };
            let mut mention = Mention::new(kind, ranges.into_iter().map(fragment).collect(), &text);
            mention.set_concept_ids(concepts);
            document.mentions.push(mention);
        }
        document.sort_mentions();
        document
    })
}

fn corpus() -> impl Strategy<Value = Vec<Document>> {
    vec((document(), r"[\pL\pN]{1,4}"), 1..4).prop_map(|documents| {
        let numbered = documents.into_iter().enumerate();
        numbered
            .map(|(number, (mut document, id))| {
                document.id = format!("{number}{id}");
                document
            })
            .collect()
    })
}

fn through(documents: &[Document], format: OutputFormat) -> (Vec<Document>, Vec<(Loss, usize)>) {
    let (outcome, losses) = if format == OutputFormat::Brat {
        let out = folder(&[]);
        let losses = write_all(Writer::create(out.path(), format).unwrap(), documents);
        (read_path(out.path()), losses)
    } else {
        let (written, losses) = write(documents, format);
        (read("written", written), losses)
    };
    assert_eq!(outcome.as_ref().unwrap().1, [""; 0]);
    let found = documents_of(outcome);
    assert!(found.iter().map(|d| &d.id).eq(documents.iter().map(|d| &d.id)));
    (found, losses)
}

fn count(losses: &[(Loss, usize)], loss: Loss) -> usize {
    losses.iter().find(|(own, _)| *own == loss).map_or(0, |&(_, count)| count)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn json_keeps_everything(mut documents in corpus(), any_text in any::<Vec<char>>()) {
        documents[0].text.extend(any_text);
        for format in [OutputFormat::Jsonl, OutputFormat::Json] {
            prop_assert_eq!(&through(&documents, format), &(documents.clone(), Vec::new()));
        }
    }

    #[test]
    fn parquet_keeps_everything(mut documents in corpus(), any_text in any::<Vec<char>>()) {
        documents[0].text.extend(any_text);
        let records: Vec<_> = documents.into_iter().map(Record::Document).collect();
        prop_assert_eq!(read("written", to_parquet(&records)), Ok((records, Vec::new())));
    }

    #[test]
    fn bioc_and_brat_keep_text_and_mentions(documents in corpus()) {
        for format in [OutputFormat::BiocXml, OutputFormat::BiocJson, OutputFormat::Brat] {
            let (found, losses) = through(&documents, format);
            prop_assert_eq!(losses, []);
            for (found, document) in found.iter().zip(&documents) {
                prop_assert_eq!((&found.text, &found.mentions), (&document.text, &document.mentions), "{:?}", format);
            }
        }
    }

    #[test]
    fn pubtator_keeps_all_but_gaps_and_line_breaks(documents in corpus()) {
        let (found, losses) = through(&documents, OutputFormat::Pubtator);
        let all = documents.iter().flat_map(|document| &document.mentions);
        prop_assert_eq!(count(&losses, Loss::Gaps), all.filter(|mention| mention.is_discontinuous()).count());
        let view = |document: &Document| {
            let marks = document.mentions.iter().map(|m| (m.extent(), m.kind.clone(), m.concept.clone(), m.concepts.clone()));
            let mut marks: Vec<_> = marks.collect();
            marks.sort();
            (document.text.replace(['\n', '\r'], " "), marks)
        };
        prop_assert_eq!(found.iter().map(view).collect::<Vec<_>>(), documents.iter().map(view).collect::<Vec<_>>());
    }

    #[test]
    fn conll_keeps_text_and_offsets_and_counts_what_it_drops(documents in corpus()) {
        let (found, losses) = through(&documents, OutputFormat::Conll);
        let total = |documents: &[Document]| documents.iter().map(|document| document.mentions.len()).sum::<usize>();
        prop_assert_eq!(total(&found) + count(&losses, Loss::Overlaps), total(&documents));
        for (found, document) in found.iter().zip(&documents) {
            prop_assert_eq!(&found.text, &document.text);
            for mention in &found.mentions {
                prop_assert!(document.mentions.iter().any(|own| mention.spans == [own.extent()] && mention.kind == own.kind));
            }
        }
    }
}
