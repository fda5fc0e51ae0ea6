//! The tables of NCBI's taxdump.

use focalis_formats::RawFile;

use super::{Outcome, Read};
use crate::build::terms::{Role, Terms};

const ROOT: &str = "1";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Table {
    Names,
    Nodes,
    Merged,
}

fn fields(line: &str) -> Option<Vec<&str>> {
    Some(line.trim_end().strip_suffix("\t|")?.split("\t|\t").collect())
}

fn is_number(field: &str) -> bool {
    !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit())
}

fn taxon(field: &str) -> Result<String, String> {
    let id = is_number(field).then(|| format!("NCBITaxon:{field}"));
    id.ok_or_else(|| format!("{field:?} is no taxon id"))
}

impl Table {
    /// The dump's other tables have the same syntax, so a `.dmp` goes by its name.
    pub fn of(file_name: &str, first_line: &str) -> Option<Self> {
        let named = [("names", Self::Names), ("nodes", Self::Nodes), ("merged", Self::Merged)];
        let is_named = |(name, _): &(&str, _)| file_name.starts_with(&format!("{name}.dmp"));
        if let Some((_, table)) = named.into_iter().find(is_named) {
            return Some(table);
        }
        match fields(first_line)?[..] {
            [id, _, _, class] if is_number(id) && role(class).is_some() => Some(Self::Names),
            _ if file_name.contains(".dmp") && !file_name.contains("nodes") => None,
            [id, parent, _, ..] if is_number(id) && is_number(parent) => Some(Self::Nodes),
            _ => None,
        }
    }

    pub fn read(self, file: RawFile, terms: &mut Terms) -> Read {
        file.lines(|_, line| self.add(line, terms))
    }

    fn add(self, line: &str, terms: &mut Terms) -> Outcome {
        let fields =
            fields(line).ok_or("the row is cut off: it does not end in a tab and a bar")?;
        match (self, &fields[..]) {
            (Self::Names, &[id, name, _, class, ..]) => {
                let node = terms.node(&taxon(id)?);
                terms.set_kind(node, "Organism")?;
                // The root is called "all".
                if let Some(role) = role(class).filter(|_| id != ROOT) {
                    terms.add_name(node, name, role);
                }
            }
            (Self::Nodes, &[id, parent, ..]) => {
                let node = terms.node(&taxon(id)?);
                terms.add_parent(node, &taxon(parent)?);
            }
            (Self::Merged, &[old, new, ..]) => {
                let node = terms.node(&taxon(new)?);
                terms.add_reference(node, &taxon(old)?);
            }
            _ => return Err(format!("the row has only {} fields", fields.len())),
        }
        Ok(())
    }
}

/// The other classes cite an author or a specimen, or name only a part of the taxon.
fn role(class: &str) -> Option<Role> {
    match class {
        "scientific name" => Some(Role::Preferred),
        "includes" => Some(Role::LinkOnly),
        "authority" | "type material" | "in-part" | "blast name" => None,
        _ if ["name", "nym", "morph", "spelling", "nomer"].iter().any(|e| class.ends_with(e)) => {
            Some(Role::Synonym)
        }
        _ => None,
    }
}
