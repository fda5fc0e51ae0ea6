//! Ontologies in the OBO flat file format.

use std::str::FromStr;

use focalis_formats::RawFile;

use super::{Outcome, Read};
use crate::build::terms::{Role, Terms};

/// The types of well-known ontologies, by their prefix. Others take their namespace.
const KINDS: [(&str, &str); 9] = [
    ("DOID", "Disease"),
    ("MONDO", "Disease"),
    ("HP", "Phenotype"),
    ("CHEBI", "Chemical"),
    ("NCBITaxon", "Organism"),
    ("PR", "Protein"),
    ("CL", "Cell"),
    ("CVCL", "CellLine"),
    ("UBERON", "Anatomy"),
];
/// Other spellings of the prefixes that Focalis uses.
const PREFIXES: [(&str, &str); 4] =
    [("MSH", "MESH"), ("MeSH", "MESH"), ("UMLS_CUI", "UMLS"), ("MIM", "OMIM")];

/// How near an OBO synonym is to its term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are OBO's")]
pub enum Scope {
    Exact,
    Narrow,
    Broad,
    Related,
}

impl FromStr for Scope {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_lowercase().as_str() {
            "exact" => Ok(Self::Exact),
            "narrow" => Ok(Self::Narrow),
            "broad" => Ok(Self::Broad),
            "related" => Ok(Self::Related),
            _ => Err("use exact, narrow, broad or related"),
        }
    }
}

pub fn begins(head: &str) -> bool {
    let mut lines = head.split(['\n', '\r']);
    head.starts_with("format-version:") || lines.any(|line| line.trim() == "[Term]")
}

#[derive(Default)]
struct Term {
    line: usize,
    id: String,
    name: String,
    namespace: String,
    synonyms: Vec<(String, Scope)>,
    parents: Vec<String>,
    references: Vec<String>,
    is_obsolete: bool,
    replacement: Option<String>,
}

#[derive(Default)]
struct Ontology {
    default_namespace: String,
    /// The open stanza, if it is a term.
    term: Option<Term>,
    terms: usize,
    obsolete: usize,
    other_synonyms: usize,
}

pub fn read(file: RawFile, scopes: &[Scope], terms: &mut Terms) -> Read {
    let (name, mut ontology) = (file.name.clone(), Ontology::default());
    let mut warnings = file.lines(|number, line| match line.trim() {
        comment if comment.starts_with('!') => Ok(()),
        heading if heading.starts_with('[') => {
            let (kind, _) = heading.split_once(']').ok_or("the stanza's heading lacks its ]")?;
            ontology.close(scopes, terms)?;
            ontology.term = (kind == "[Term").then(|| Term { line: number, ..Term::default() });
            Ok(())
        }
        clause => ontology.take(clause),
    })?;
    let fault = |cause| RawFile::fault(&name, cause);
    ontology.close(scopes, terms).map_err(fault)?;
    let Ontology { terms: count, obsolete, other_synonyms, .. } = ontology;
    if count == 0 {
        return Err(fault("it has no [Term] that is named and not obsolete".into()));
    }
    let left_out = [(obsolete, "obsolete terms"), (other_synonyms, "synonyms of other --scopes")];
    let left_out = left_out.into_iter().filter(|&(count, _)| count > 0);
    warnings.extend(left_out.map(|(count, what)| fault(format!("left out {count} {what}"))));
    Ok(warnings)
}

impl Ontology {
    fn take(&mut self, clause: &str) -> Outcome {
        let parts = clause.split_once(':').filter(|(tag, _)| !tag.contains(char::is_whitespace));
        let (tag, value) = parts.ok_or("the line is not a tag, a colon and a value")?;
        let Some(term) = &mut self.term else {
            if tag == "default-namespace" {
                self.default_namespace = plain(value);
            }
            return Ok(());
        };
        let id = || {
            let id = plain(value).split_whitespace().next().map(curie);
            id.ok_or_else(|| format!("{tag} has no value"))
        };
        match tag {
            "id" if !term.id.is_empty() => return Err("a second id: [Term] is missing".into()),
            "id" => term.id = id()?,
            "name" => term.name = plain(value),
            "namespace" => term.namespace = plain(value),
            "is_a" => term.parents.push(id()?),
            "alt_id" | "xref" | "xref_analog" => term.references.push(id()?),
            "is_obsolete" => term.is_obsolete = plain(value) == "true",
            "replaced_by" => term.replacement = Some(id()?),
            _ => {
                if let Some(scope) = tag.strip_suffix("synonym") {
                    term.synonyms.push(synonym(scope.trim_end_matches('_'), value)?);
                }
            }
        }
        Ok(())
    }

    fn close(&mut self, scopes: &[Scope], terms: &mut Terms) -> Outcome {
        let Some(term) = self.term.take() else { return Ok(()) };
        if term.id.is_empty() {
            return Err(format!("the [Term] of line {} has no id", term.line));
        }
        if term.is_obsolete {
            self.obsolete += 1;
            if let Some(replacement) = term.replacement {
                let node = terms.node(&replacement);
                terms.add_reference(node, &term.id);
            }
            return Ok(());
        }
        self.terms += usize::from(!term.name.is_empty());
        let (node, prefix) = (terms.node(&term.id), term.id.split([':', '_']).next());
        let known = KINDS.iter().find(|&&(known, _)| Some(known) == prefix).map(|&(_, kind)| kind);
        let stated =
            [&*term.namespace, &self.default_namespace].into_iter().find(|n| !n.is_empty());
        if let Some(kind) = known.or(stated) {
            terms.set_kind(node, kind)?;
        }
        terms.add_name(node, &term.name, Role::Preferred);
        for (synonym, scope) in &term.synonyms {
            match *scope == Scope::Exact || scopes.contains(scope) {
                true => terms.add_name(node, synonym, Role::Synonym),
                false => self.other_synonyms += 1,
            }
        }
        term.parents.iter().for_each(|parent| terms.add_parent(node, parent));
        let references = term.references.iter().filter(|id| !id.contains("://"));
        references.for_each(|id| terms.add_reference(node, id));
        Ok(())
    }
}

fn curie(id: &str) -> String {
    let respell =
        |(other, ours)| Some(format!("{ours}:{}", id.strip_prefix(other)?.strip_prefix(':')?));
    PREFIXES.into_iter().find_map(respell).unwrap_or_else(|| id.to_owned())
}

/// The text before the first unescaped character that `is_end` accepts, and the rest after it.
fn unescape(value: &str, is_end: impl Fn(&str, &str) -> bool) -> (String, Option<&str>) {
    let (mut text, mut characters) = (String::new(), value.chars());
    while !is_end(&text, characters.as_str()) {
        match characters.next() {
            Some('\\') => {
                text.extend(characters.next().map(|c| if "ntW".contains(c) { ' ' } else { c }))
            }
            Some(character) => text.push(character),
            None => return (text, None),
        }
    }
    characters.next();
    (text, Some(characters.as_str()))
}

/// An unquoted value, without its modifiers and comment. A chemical's name may have braces too.
fn plain(value: &str) -> String {
    let is_end = |before: &str, rest: &str| {
        let is_modifier = || rest.split(['}', ' ']).next().is_some_and(|first| first.contains('='));
        before.ends_with(char::is_whitespace)
            && (rest.starts_with('!') || rest.starts_with('{') && is_modifier())
    };
    unescape(value, is_end).0.trim().to_owned()
}

/// Old files give the scope in the tag, as in `exact_synonym`.
fn synonym(tagged_scope: &str, value: &str) -> Result<(String, Scope), String> {
    let quoted = value.trim_start().strip_prefix('"').ok_or("the synonym is not in quotes")?;
    let (text, rest) = unescape(quoted, |_, rest| rest.starts_with('"'));
    let stated = rest.ok_or("the synonym lacks its closing quote")?.split_whitespace().next();
    let scope = [tagged_scope, stated.unwrap_or("")].into_iter().find_map(|name| name.parse().ok());
    Ok((text, scope.unwrap_or(Scope::Related)))
}
