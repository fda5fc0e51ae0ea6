//! Laying the chosen names and their hierarchy out as the parts of a file.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use rayon::prelude::*;

use super::Summary;
use super::select::descendants;
use super::terms::{KindId, Name, NodeId, Role, Terms, pairs_of};
use crate::compiled::file::{self, Parts, push_number};
use crate::compiled::{Sense, openings};
use crate::keys::{Joint, Tokens, spelling};

type Result<T> = std::result::Result<T, String>;

/// What each node is called, even if that name is then left out of the matching.
pub fn titles(terms: &Terms) -> Vec<Box<str>> {
    let mut titles = vec![Box::<str>::default(); terms.nodes.len()];
    for (Name { text, node, .. }, number) in terms.names.iter().zip(0..) {
        let title = &mut titles[*node as usize];
        if title.is_empty() || terms.nodes[*node as usize].title == Some(number) {
            title.clone_from(text);
        }
    }
    titles
}

/// A name, with what is left of it once its text is gone.
struct Entry {
    key: Box<str>,
    precedence: (Reverse<u16>, Role),
    sense: Sense,
}

impl Entry {
    fn new(name: Name) -> Option<Self> {
        let tokens = Tokens::of(&name.text);
        let sense = Sense {
            node: name.node,
            kind: name.kind?,
            spelling: spelling(&name.text),
            is_link_only: name.role == Role::LinkOnly,
            has_break: tokens.list.get(1..)?.iter().any(|token| token.joint == Joint::Break),
            is_code: Sense::is_code(&name.text, &tokens),
            is_last: false,
        };
        Some(Self {
            key: tokens.key().into(),
            precedence: (Reverse(name.source), name.role),
            sense,
        })
    }
}

pub fn compile(mut terms: Terms, titles: &[Box<str>]) -> Result<(Vec<u8>, Summary)> {
    let names = std::mem::take(&mut terms.names).into_par_iter();
    let mut entries: Vec<Entry> = names.filter_map(Entry::new).collect();
    if entries.is_empty() {
        return Err("no name is left to go into it".into());
    }
    entries.par_sort_unstable_by(|a, b| {
        (&a.key, a.precedence, a.sense).cmp(&(&b.key, b.precedence, b.sense))
    });
    let named: BTreeSet<NodeId> = entries.iter().map(|entry| entry.sense.node).collect();
    let concepts = named.len();
    // The ancestors stay, so that one can ask for all that lies under any of them.
    let mut nodes = Vec::from_iter(descendants(&terms.links, named, |_| true));
    nodes.par_sort_by_key(|&node| terms.id(node));
    let mut numbers = vec![None; terms.nodes.len()];
    nodes.iter().zip(0..).for_each(|(&node, number)| numbers[node as usize] = Some(number));
    let kinds: BTreeSet<KindId> = entries.iter().map(|entry| entry.sense.kind).collect();
    let kinds = Vec::from_iter(kinds);
    for Entry { sense, .. } in &mut entries {
        sense.node = numbers[sense.node as usize].unwrap_or_default();
        sense.kind = kinds.partition_point(|&kind| kind < sense.kind) as KindId;
    }
    let openings = openings::build(entries.iter().map(|entry| &*entry.key));
    let (keys, senses) = lay_out_keys(entries)?;
    let summary = Summary { concepts, names: senses.len() / 8, ..Summary::default() };

    terms.references.par_sort_unstable();
    terms.references.dedup();
    let (mut bounds, mut records, mut references) = (vec![0; 4], Vec::new(), Vec::new());
    for (&node, number) in nodes.iter().zip(0..) {
        let own = || pairs_of(&terms.references, node).map(|id| &**id);
        references.extend(own().map(|id| (id, number)));
        let fields: Vec<_> =
            [terms.id(node), &titles[node as usize]].into_iter().chain(own()).collect();
        records.extend(fields.join("\t").bytes().chain([b'\n']));
        let parents = pairs_of(&terms.links, node).filter_map(|&parent| numbers[parent as usize]);
        records.extend(parents.flat_map(NodeId::to_le_bytes));
        push_number(&mut bounds, records.len())?;
    }
    references.par_sort_unstable();
    references.dedup_by_key(|&mut (id, _)| id);
    let references = fst::Map::from_iter(references).map_err(|cause| cause.to_string())?;
    let types: Vec<_> = kinds.iter().map(|&kind| &*terms.kinds[usize::from(kind)]).collect();
    let (references, types) = (references.into_fst().into_inner(), types.join("\n").into_bytes());
    let bytes = file::assemble(Parts {
        keys,
        openings,
        senses,
        bounds,
        nodes: records,
        references,
        types,
    })?;
    Ok((bytes, summary))
}

/// The transducer of the sorted entries' keys, and their senses.
fn lay_out_keys(entries: Vec<Entry>) -> Result<(Vec<u8>, Vec<u8>)> {
    let (mut keys, mut bytes) = (fst::MapBuilder::memory(), Vec::new());
    for entries in entries.chunk_by(|a, b| a.key == b.key) {
        keys.insert(&*entries[0].key, bytes.len() as u64 / 8).map_err(|cause| cause.to_string())?;
        let mut seen = HashSet::new();
        let mut is_new = |sense: &Sense| entries.len() == 1 || seen.insert(sense.to_bytes());
        let mut senses = entries.iter().map(|entry| entry.sense).filter(|s| is_new(s)).peekable();
        while let Some(sense) = senses.next() {
            bytes.extend(Sense { is_last: senses.peek().is_none(), ..sense }.to_bytes());
        }
    }
    Ok((keys.into_inner().map_err(|cause| cause.to_string())?, bytes))
}
