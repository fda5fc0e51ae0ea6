//! Character and entity references, resolved without any DTD.
//!
//! The entity sets of the JATS and PubMed DTDs are those that HTML 5 took over.

use std::collections::HashMap;

use quick_xml::escape::resolve_html5_entity;
use quick_xml::events::BytesRef;

/// The bytes that declared entities may add to one record; each use counts as at least one.
const EXPANSION_LIMIT: usize = 1 << 20;
const NESTING_LIMIT: usize = 16;

#[derive(Default)]
pub(super) struct Entities {
    declared: HashMap<String, String>,
    expanded: usize,
}

impl Entities {
    pub fn begin_record(&mut self) {
        self.expanded = 0;
    }

    /// Notes the internal general entities of a document type declaration.
    pub fn declare(&mut self, doctype: &str) {
        let parse = |declaration: &str| {
            let (name, rest) = declaration.trim_start().split_once(char::is_whitespace)?;
            let rest = rest.trim_start();
            let quote = rest.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
            Some((name.to_owned(), rest[1..].split_once(quote)?.0.to_owned()))
        };
        self.declared = doctype.split("<!ENTITY").skip(1).filter_map(parse).collect();
    }

    /// The text for `&name;`, or `None` if it is unknown.
    pub fn resolve(&mut self, name: &str) -> Result<Option<String>, String> {
        self.resolve_within(name, NESTING_LIMIT)
    }

    fn resolve_within(&mut self, name: &str, depth: usize) -> Result<Option<String>, String> {
        let character = BytesRef::new(name)
            .resolve_char_ref()
            .map_err(|_| format!("&{name}; is no character"))?;
        if let Some(character) = character {
            return Ok(Some(character.into()));
        }
        let Some(value) = self.declared.get(name).cloned() else {
            return Ok(resolve_html5_entity(name).map(str::to_owned));
        };
        self.expanded += 1 + value.len();
        if self.expanded > EXPANSION_LIMIT || depth == 0 {
            return Err(format!(
                "&{name}; expands past the limits of {EXPANSION_LIMIT} bytes and {NESTING_LIMIT} levels"
            ));
        }
        let (mut text, mut rest) = (String::new(), value.as_str());
        while let Some((before, after)) = rest.split_once('&')
            && let Some((inner, after)) = after.split_once(';')
        {
            text.push_str(before);
            text.push_str(
                &self.resolve_within(inner, depth - 1)?.unwrap_or_else(|| format!("&{inner};")),
            );
            rest = after;
        }
        Ok(Some(text + rest))
    }
}
