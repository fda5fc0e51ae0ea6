//! ShARe's pipe files: `report.txt||Disease_Disorder||CUI||start||end[||start||end…]`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use focalis_doc::{Document, Record};

use crate::annotations::{Claim, anchor};
use crate::error::{Fault, Reach, excerpt};
use crate::format::stem;
use crate::input::{Lines, TextFinder};

fn parse(line: &str) -> Option<(&str, Claim)> {
    let columns: Vec<&str> = line.trim().trim_end_matches('|').split("||").map(str::trim).collect();
    let [report, kind, concept, offsets @ ..] = &columns[..] else { return None };
    let (pairs @ [_, ..], []) = offsets.as_chunks() else { return None };
    let fragments = pairs.iter().map(|[start, end]| start.parse().ok().zip(end.parse().ok()));
    let is_linked = !concept.is_empty() && !concept.eq_ignore_ascii_case("CUI-less");
    let claim = Claim {
        kind: (*kind).to_owned(),
        fragments: fragments.collect::<Option<_>>()?,
        concepts: is_linked
            .then(|| format!("UMLS:{}", concept.trim_start_matches("UMLS:")))
            .into_iter()
            .collect(),
        ..Claim::default()
    };
    Some((report, claim))
}

pub(crate) fn begins(head: &str) -> bool {
    head.trim_start().lines().next().and_then(parse).is_some()
}

/// The reports that a file annotates. One without any line stands for the report of its own name.
pub(crate) fn text_names(path: &Path, content: &str) -> BTreeSet<String> {
    if content.trim().is_empty() {
        return [format!("{}.txt", stem(path))].into();
    }
    content.lines().filter_map(parse).map(|(report, _)| report.to_owned()).collect()
}

/// A document for each report, by name.
pub(crate) fn read(
    mut lines: Lines,
    path: &Path,
    find: TextFinder,
    warnings: &mut Vec<Fault>,
) -> Result<Vec<Result<Record, Fault>>, Fault> {
    let mut reports: BTreeMap<String, Result<Vec<Claim>, Fault>> = BTreeMap::new();
    for (number, line) in lines.until(warnings, |_| false)? {
        let Some(report) =
            line.split("||").next().map(str::trim).filter(|_| !line.trim().is_empty())
        else {
            continue;
        };
        let entry = reports.entry(report.to_owned()).or_insert(Ok(Vec::new()));
        match (entry.as_mut(), parse(&line)) {
            (Ok(claims), Some((_, claim))) => claims.push(Claim { line: number, ..claim }),
            (Ok(_), None) => {
                let cause =
                    format!("a line needs report||type||CUI||start||end, not {}", excerpt(&line));
                *entry = Err(Fault::in_record(number, cause));
            }
            (Err(_), _) => {}
        }
    }
    if reports.is_empty() {
        reports.extend(text_names(path, "").into_iter().map(|name| (name, Ok(Vec::new()))));
    }
    let documents = reports.into_iter().map(|(report, claims)| {
        let (claims, id) = (claims?, stem(Path::new(&report)));
        let line = claims.first().map(|claim| claim.line);
        let text = find(&report, warnings).map_err(|fault| Fault {
            line,
            reach: Reach::Record,
            ..fault
        })?;
        Ok(Record::Document(anchor(Document::new(id, text), claims, warnings)?))
    });
    Ok(documents.collect())
}
