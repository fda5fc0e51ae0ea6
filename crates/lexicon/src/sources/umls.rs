//! UMLS's names and semantic types, in Rich Release Format.

use focalis_formats::RawFile;

use super::{Outcome, Read};
use crate::build::terms::{Role, Terms};

/// The semantic types that make up ours, by the numbers of their TUIs. The rest keep their names.
const KINDS: [(&str, &[u16]); 5] = [
    ("Disease", &[19, 20, 37, 46, 47, 48, 49, 50, 184, 190, 191]),
    (
        "Chemical",
        &[
            103, 104, 109, 114, 116, 120, 121, 122, 123, 125, 126, 127, 129, 130, 131, 192, 195,
            196, 197, 200,
        ],
    ),
    ("Gene", &[28]),
    ("Organism", &[1, 2, 4, 5, 7, 8, 10, 11, 12, 13, 14, 15, 16, 194, 204]),
    ("Anatomy", &[17, 18, 21, 22, 23, 24, 25, 26, 29, 30, 31]),
];
/// The vocabularies whose codes become references, and their prefixes.
const VOCABULARIES: [(&str, &str); 4] =
    [("MSH", "MESH:"), ("NCBI", "NCBITaxon:"), ("OMIM", "OMIM:"), ("HPO", "")];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Table {
    Names,
    Types,
}

fn is_code(field: &str, letter: char) -> bool {
    let digits = field.strip_prefix(letter);
    digits.is_some_and(|digits| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit()))
}

impl Table {
    pub fn of(file_name: &str, first_line: &str) -> Option<Self> {
        match first_line.split('|').collect::<Vec<_>>()[..] {
            _ if file_name.starts_with("mrconso.rrf") => Some(Self::Names),
            _ if file_name.starts_with("mrsty.rrf") => Some(Self::Types),
            [cui, ..] if !is_code(cui, 'C') => None,
            [_, tui, _, _, _, _, _] if is_code(tui, 'T') => Some(Self::Types),
            ref fields @ [_, _, "P" | "S", ..] if fields.len() == 19 => Some(Self::Names),
            _ => None,
        }
    }

    pub fn read(self, file: RawFile, terms: &mut Terms) -> Read {
        let (name, mut left_out) = (file.name.clone(), 0);
        let mut warnings = file.lines(|_, line| {
            let fields: Vec<_> = line.trim_end().split('|').collect();
            let needed = if self == Self::Names { 18 } else { 6 };
            if fields.len() != needed + 1 || !is_code(fields[0], 'C') {
                return Err(format!("the row is not a CUI and {} more fields", needed - 1));
            }
            match self {
                Self::Names if fields[1] == "ENG" && matches!(fields[16], "N" | "") => {
                    add_name(&fields, terms)
                }
                Self::Names => left_out += 1,
                Self::Types => add_type(&fields, terms)?,
            }
            Ok(())
        })?;
        if left_out > 0 {
            let cause = format!("left out {left_out} names that are suppressed or not English");
            warnings.push(RawFile::fault(&name, cause));
        }
        Ok(warnings)
    }
}

fn add_name(fields: &[&str], terms: &mut Terms) {
    let node = terms.node(&format!("UMLS:{}", fields[0]));
    let is_preferred = [fields[2], fields[4], fields[6]] == ["P", "PF", "Y"];
    let (vocabulary, code, name) = (fields[11], fields[13], fields[14]);
    terms.add_name(node, name, if is_preferred { Role::Preferred } else { Role::Synonym });
    if let Some((_, prefix)) = VOCABULARIES.iter().find(|(name, _)| *name == vocabulary) {
        terms.add_reference(node, &format!("{prefix}{code}"));
    }
}

fn add_type(fields: &[&str], terms: &mut Terms) -> Outcome {
    let number = fields[1].strip_prefix('T').and_then(|digits| digits.parse().ok());
    let number = number.ok_or_else(|| format!("{:?} is no TUI", fields[1]))?;
    let ours = KINDS.iter().find(|(_, numbers)| numbers.contains(&number));
    let node = terms.node(&format!("UMLS:{}", fields[0]));
    let kind = terms.set_kind(node, ours.map_or(fields[3], |(kind, _)| kind))?;
    // Of a concept's several types, one of ours wins.
    let current = &mut terms.nodes[node as usize].kind;
    let is_ours = |kind| KINDS.iter().any(|(name, _)| terms.kinds[usize::from(kind)] == *name);
    if ours.is_some() && !current.is_some_and(is_ours) {
        *current = Some(kind);
    }
    Ok(())
}
