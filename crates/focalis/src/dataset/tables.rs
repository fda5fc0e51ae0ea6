//! The focus paper's Tables 1 to 3, for any data set.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use focalis_focus::{DiscourseTagger, section_name};
use rayon::prelude::*;

use crate::{Discourse, Document, Result, SectionKind, built_in};

const SECTIONS_SHOWN: usize = 10;

/// The background and focus entities that are mentioned in each kind of place.
type Counts = BTreeMap<String, [usize; 2]>;

/// The size of each named split; then where the first one's entities stand, by section and by
/// discourse category.
pub fn tables(splits: &[(&str, &[Document])]) -> Result<String> {
    let Some(&(name, documents)) = splits.first() else { return Ok(String::new()) };
    let all = labels(documents).flatten().fold([0, 0], |mut all, is_focus| {
        all[usize::from(is_focus)] += 1;
        all
    });
    let mut sections = Vec::from_iter(count(documents, |document| {
        move |offset| document.section_at(offset).map(section_name)
    }));
    sections.sort_by_key(|(_, [background, focus])| Reverse(background + focus));
    let rarer = sections.split_off(sections.len().min(SECTIONS_SHOWN)).len();
    let rarer = if rarer > 0 { format!(", less {rarer} rarer ones") } else { String::new() };

    let tagger = DiscourseTagger::load(&built_in::discourse_tagger())?;
    let roles = count(documents, |document| {
        let statements = tagger.tag(document);
        move |offset| {
            let is_in_title = document
                .section_at(offset)
                .is_some_and(|section| section.kind == SectionKind::Title);
            let statement =
                statements.get(statements.partition_point(|statement| statement.end <= offset));
            if is_in_title {
                Some("title".into())
            } else {
                statement.map(|statement| statement.label.name())
            }
        }
    });
    let names = Discourse::ALL.map(Discourse::name).into_iter().chain(["title".into()]);
    let roles =
        names.map(|name| (name.clone(), roles.get(&name).copied().unwrap_or_default())).collect();
    let places = |title: String, rows: Vec<(String, [usize; 2])>| {
        let rows = rows
            .into_iter()
            .chain([("all".into(), all)])
            .map(|(name, counts)| (name, counts.map(|count| count.to_string()).into()));
        lay_out(&title, &["background", "focus"], rows.collect())
    };
    let tables = [
        sizes(splits),
        places(format!("Entities by section, in {name}{rarer}"), sections),
        places(format!("Entities by discourse category, in {name}"), roles),
    ];
    Ok(tables.join("\n\n"))
}

fn labels(documents: &[Document]) -> impl Iterator<Item = Vec<bool>> {
    documents
        .iter()
        .map(|document| document.entities.iter().filter_map(|entity| entity.focus).collect())
}

fn sizes(splits: &[(&str, &[Document])]) -> String {
    let column = |documents: &[Document]| {
        let crowded = labels(documents).filter(|labels| labels.len() > 1).count();
        let [focus, background] = [true, false]
            .map(|class| labels(documents).flatten().filter(|&label| label == class).count());
        let means = [focus + background, focus]
            .map(|count| format!("{:.4}", count as f64 / documents.len().max(1) as f64));
        [documents.len(), crowded, focus, background]
            .iter()
            .map(usize::to_string)
            .chain(means)
            .collect::<Vec<_>>()
    };
    let (names, columns): (Vec<_>, Vec<_>) =
        splits.iter().map(|&(name, documents)| (name, column(documents))).unzip();
    let rows = [
        "documents",
        "with more than one entity",
        "focus entities",
        "background entities",
        "entities a document",
        "focus entities a document",
    ];
    let rows = rows
        .iter()
        .enumerate()
        .map(|(at, &row)| (row.into(), columns.iter().map(|column| column[at].clone()).collect()));
    lay_out("Documents and entities", &names, rows.collect())
}

/// `locate` gives, for a document, the name of the place at an offset.
fn count<'a, F: Fn(usize) -> Option<String>>(
    documents: &'a [Document],
    locate: impl Fn(&'a Document) -> F + Sync,
) -> Counts {
    let found = documents.par_iter().flat_map_iter(|document| {
        let (place_at, mut found) = (locate(document), Vec::new());
        for (entity, is_focus) in
            document.entities.iter().filter_map(|entity| Some((entity, entity.focus?)))
        {
            let mentions = entity.mentions.iter().filter_map(|&at| document.mentions.get(at));
            let places: BTreeSet<_> =
                mentions.filter_map(|mention| place_at(mention.extent().start)).collect();
            found.extend(places.into_iter().map(|place| (place, is_focus)));
        }
        found
    });
    let mut counts = Counts::new();
    for (place, is_focus) in found.collect::<Vec<_>>() {
        counts.entry(place).or_default()[usize::from(is_focus)] += 1;
    }
    counts
}

fn lay_out(title: &str, columns: &[&str], rows: Vec<(String, Vec<String>)>) -> String {
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let header = (String::new(), columns.iter().map(|&column| column.to_owned()).collect());
    let lines = [header].into_iter().chain(rows).map(|(name, cells): (String, Vec<String>)| {
        cells.iter().fold(format!("\n{name:width$}"), |line, cell| format!("{line}  {cell:>10}"))
    });
    title.to_owned() + &lines.collect::<String>()
}
