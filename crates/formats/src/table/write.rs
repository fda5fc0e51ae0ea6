//! The tables of entities, mentions and concepts.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek, Write};

use focalis_doc::{Document, Entity, IndexedText, SectionKind, fold};

use super::sheet::Sheet;
use crate::Table;
use crate::annotations::{attributes, plain};
use crate::output::{Loss, Losses};

const ENTITY_COLUMNS: [&str; 10] =
    ["id", "title", "year", "concept", "name", "type", "focus", "score", "mentions", "sentence"];
const MENTION_COLUMNS: [&str; 10] =
    ["id", "start", "end", "spans", "text", "type", "concept", "score", "section", "focus"];
const CONCEPT_COLUMNS: [&str; 7] =
    ["concept", "name", "type", "focus_documents", "background_documents", "documents", "mentions"];

pub(crate) struct TableWriter {
    delimiter: u8,
    rows: Rows,
}

enum Rows {
    /// The rows wait on disk, because the last document may still bring a new column.
    Entities {
        waiting: BufWriter<File>,
        columns: HashMap<String, usize>,
    },
    Mentions,
    /// By concept, or else by type and folded name.
    Concepts(BTreeMap<[String; 3], Counts>),
}

#[derive(Default)]
struct Counts {
    name: String,
    kind: String,
    focus: usize,
    background: usize,
    documents: usize,
    mentions: usize,
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

impl TableWriter {
    pub fn begin(output: &mut dyn Write, table: Table, delimiter: u8) -> io::Result<Self> {
        let rows = match table {
            Table::Entities => Rows::Entities {
                waiting: BufWriter::new(tempfile::tempfile()?),
                columns: HashMap::new(),
            },
            Table::Mentions => {
                writeln!(output, "{}", MENTION_COLUMNS.join(&char::from(delimiter).to_string()))?;
                Rows::Mentions
            }
            Table::Concepts => Rows::Concepts(BTreeMap::new()),
        };
        Ok(Self { delimiter, rows })
    }

    /// Whether its rows have a place for an entity's reason.
    pub fn holds_reasons(&self) -> bool {
        matches!(self.rows, Rows::Entities { .. })
    }

    pub fn write(
        &mut self,
        output: &mut dyn Write,
        document: &Document,
        losses: &mut Losses,
    ) -> io::Result<()> {
        losses.add(Loss::Relations, document.relations.len());
        losses.add(Loss::Attributes, document.mentions.iter().flat_map(attributes).count());
        let mut document = Cow::Borrowed(document);
        if document.entities.is_empty() && !document.mentions.is_empty() {
            document.to_mut().group_entities(|_| None);
        }
        match &mut self.rows {
            Rows::Entities { waiting, columns } => entity_rows(&document, columns)
                .iter()
                .try_for_each(|row| Ok(serde_json::to_writer(&mut *waiting, row)?)),
            Rows::Mentions => write_mentions(Sheet::new(output, self.delimiter), &document),
            Rows::Concepts(concepts) => {
                document.entities.iter().for_each(|entity| count(concepts, entity));
                Ok(())
            }
        }
    }

    pub fn finish(self, output: &mut dyn Write) -> io::Result<()> {
        let mut sheet = Sheet::new(output, self.delimiter);
        match self.rows {
            Rows::Entities { waiting, columns } => {
                write_entities(&mut sheet, waiting.into_inner()?, columns)?
            }
            Rows::Mentions => {}
            Rows::Concepts(concepts) => write_concepts(&mut sheet, concepts)?,
        }
        sheet.finish()
    }
}

/// A document without entities still gets a row, so that it is not lost from the table.
fn entity_rows(document: &Document, columns: &mut HashMap<String, usize>) -> Vec<Vec<String>> {
    let text = IndexedText::new(&document.text);
    let section = document.sections.iter().find(|section| section.kind == SectionKind::Title);
    let of_meta = |key| document.meta.get(key).map(plain);
    let title =
        section.map(|title| text.slice(title.span()).trim().into()).or_else(|| of_meta("title"));
    let mut others = vec![String::new(); columns.len()];
    for (key, value) in &document.meta {
        if key != "year" && (key != "title" || section.is_some()) {
            let fresh = columns.len();
            let at = *columns.entry(key.clone()).or_insert(fresh);
            others.resize(columns.len(), String::new());
            others[at] = plain(value).into();
        }
    }
    let own = [document.id.clone(), cell(title), cell(of_meta("year"))];
    let entities =
        document.entities.iter().map(|entity| {
            let Entity { concept, name, kind, focus, score, mentions, focus_reason, .. } = entity;
            [
                cell(concept.as_ref()),
                name.clone(),
                kind.clone(),
                cell(*focus),
                cell(*score),
                mentions.len().to_string(),
                cell(focus_reason.as_ref().map(|reason| {
                    reason.sentence.split_whitespace().collect::<Vec<_>>().join(" ")
                })),
            ]
        });
    let none = document.entities.is_empty().then(Default::default);
    entities.chain(none).map(|entity| [&own[..], &entity, &others].concat()).collect()
}

fn write_entities(
    sheet: &mut Sheet<impl Write>,
    mut waiting: File,
    columns: HashMap<String, usize>,
) -> io::Result<()> {
    let mut header: Vec<String> = ENTITY_COLUMNS.map(Into::into).into();
    header.resize(ENTITY_COLUMNS.len() + columns.len(), String::new());
    for (name, at) in columns {
        let is_taken = ENTITY_COLUMNS.iter().any(|own| own.eq_ignore_ascii_case(&name));
        header[ENTITY_COLUMNS.len() + at] = if is_taken { format!("{name} (input)") } else { name };
    }
    sheet.write(&header)?;
    waiting.rewind()?;
    for row in serde_json::Deserializer::from_reader(BufReader::new(waiting)).into_iter() {
        let mut row: Vec<String> = row?;
        row.resize(header.len(), String::new());
        sheet.write(row)?;
    }
    Ok(())
}

fn write_mentions(mut sheet: Sheet<impl Write>, document: &Document) -> io::Result<()> {
    let mut focus = HashMap::new();
    for entity in document.entities.iter().rev() {
        focus.extend(entity.mentions.iter().filter_map(|&at| Some((at, entity.focus?))));
    }
    for (position, mention) in document.mentions.iter().enumerate() {
        let extent = mention.extent();
        let section = document.section_at(extent.start);
        // With a hyphen, a spreadsheet would take `1-5` for a date.
        let spans: Vec<_> =
            mention.spans.iter().map(|span| format!("[{} {}]", span.start, span.end)).collect();
        sheet.write([
            document.id.clone(),
            extent.start.to_string(),
            extent.end.to_string(),
            spans.join(" "),
            mention.text.clone(),
            mention.kind.clone(),
            mention.concept_ids().collect::<Vec<_>>().join("|"),
            cell(mention.score),
            cell(section.map(|section| section.kind.name())),
            cell(focus.get(&position)),
        ])?;
    }
    sheet.finish()
}

fn count(concepts: &mut BTreeMap<[String; 3], Counts>, entity: &Entity) {
    let key = match &entity.concept {
        Some(concept) => [concept.clone(), String::new(), String::new()],
        None => [String::new(), entity.kind.clone(), fold(&entity.name)],
    };
    let first =
        || Counts { name: entity.name.clone(), kind: entity.kind.clone(), ..Counts::default() };
    let counts = concepts.entry(key).or_insert_with(first);
    counts.focus += usize::from(entity.focus == Some(true));
    counts.background += usize::from(entity.focus == Some(false));
    counts.documents += 1;
    counts.mentions += entity.mentions.len();
}

fn write_concepts(
    sheet: &mut Sheet<impl Write>,
    concepts: BTreeMap<[String; 3], Counts>,
) -> io::Result<()> {
    let mut concepts = Vec::from_iter(concepts);
    concepts.sort_by_key(|(_, counts)| Reverse((counts.focus, counts.documents, counts.mentions)));
    sheet.write(CONCEPT_COLUMNS)?;
    for ([concept, ..], Counts { name, kind, focus, background, documents, mentions }) in concepts {
        let ranked = |count: usize| cell((focus + background > 0).then_some(count));
        sheet.write([
            concept,
            name,
            kind,
            ranked(focus),
            ranked(background),
            documents.to_string(),
            mentions.to_string(),
        ])?;
    }
    Ok(())
}
