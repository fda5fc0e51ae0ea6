//! Choosing the concepts and names that go into a lexicon.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use rayon::prelude::*;

use super::BuildOptions;
use super::terms::{Name, NodeId, Role, Terms, UNTYPED, pairs_of};
use crate::error::{Error, Result};
use crate::keys::Tokens;
use crate::lists::{self, BlockList};

/// Leaves only the wanted names in `terms`, each with its type.
pub fn apply(
    terms: &mut Terms,
    options: &BuildOptions,
    target: &Path,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let fault = |cause| Error::new(target, cause);
    terms.links.par_sort_unstable();
    terms.links.dedup();
    filter_concepts(terms, options, target, warnings)?;
    let untyped = terms.kind(UNTYPED).map_err(fault)?;
    for name in &mut terms.names {
        name.kind = name.kind.or(terms.nodes[name.node as usize].kind).or(Some(untyped));
    }
    filter_types(terms, &options.types).map_err(fault)?;
    if let Some(kind) = &options.kind {
        let kind = terms.kind(kind).map_err(fault)?;
        terms.names.iter_mut().for_each(|name| name.kind = Some(kind));
    }
    let mut blocked = BlockList::default();
    options.block_lists.iter().try_for_each(|path| blocked.add(path))?;
    let mut names = std::mem::take(&mut terms.names);
    names.retain(|Name { text, node, .. }| {
        text.chars().count() >= options.min_length
            && (blocked.is_empty() || !blocked.blocks(Tokens::of(text).key(), terms.id(*node)))
    });
    terms.names = names;
    Ok(())
}

fn filter_types(terms: &mut Terms, types: &[String]) -> std::result::Result<(), String> {
    let present: BTreeSet<_> = terms.names.iter().filter_map(|name| name.kind).collect();
    let present: Vec<_> = present.into_iter().map(|kind| &terms.kinds[usize::from(kind)]).collect();
    if let Some(absent) = types.iter().find(|kind| !present.contains(kind)) {
        return Err(format!("no concept has the type {absent:?}; they have {present:?}"));
    }
    let is_kept = |kind| types.is_empty() || types.contains(&terms.kinds[usize::from(kind)]);
    terms.names.retain(|name| name.kind.is_some_and(is_kept));
    Ok(())
}

fn filter_concepts(
    terms: &mut Terms,
    options: &BuildOptions,
    target: &Path,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let BuildOptions { branches, ancestors, only, roll_up, .. } = options;
    if branches.is_empty() && ancestors.is_empty() && only.is_none() && roll_up.is_none() {
        return Ok(());
    }
    let mut children: Vec<_> = terms.links.iter().map(|&(child, parent)| (parent, child)).collect();
    children.par_sort_unstable();
    let mut kept = BTreeSet::new();
    for branch in branches {
        kept.extend(in_branch(terms, branch, &children).map_err(|e| Error::new(target, e))?);
    }
    let (roots, unknown) = resolve(terms, ancestors);
    if let Some(unknown) = unknown.first() {
        return Err(Error::new(target, format!("no concept has the id or name {unknown:?}")));
    }
    kept.extend(descendants(&children, roots, |_| true));
    if let Some(path) = only {
        kept.extend(resolve_list(terms, path, warnings)?);
    }
    if let Some(path) = roll_up {
        let listed = resolve_list(terms, path, warnings)?;
        let rolled = roll(terms, &listed, &children);
        kept.retain(|node| !rolled.contains(node));
        kept.extend(listed);
    }
    terms.names.retain(|name| kept.contains(&name.node));
    Ok(())
}

/// The descriptors in a branch, and the supplementary concepts that are filed under them.
fn in_branch(
    terms: &Terms,
    branch: &str,
    children: &[(NodeId, NodeId)],
) -> std::result::Result<BTreeSet<NodeId>, String> {
    let start = branch.to_uppercase();
    let inside = terms.trees.iter().filter(|(_, tree)| tree.starts_with(&start));
    let inside: BTreeSet<_> = inside.map(|&(node, _)| node).collect();
    if inside.is_empty() {
        return Err(format!("no source has a MeSH descriptor in the branch {branch:?}"));
    }
    let descriptors: BTreeSet<_> = terms.trees.iter().map(|&(node, _)| node).collect();
    Ok(descendants(children, inside, |child| !descriptors.contains(&child)))
}

/// The roots, and all that can be reached from them through nodes that `may_enter` allows.
pub fn descendants(
    links: &[(NodeId, NodeId)],
    mut reached: BTreeSet<NodeId>,
    may_enter: impl Fn(NodeId) -> bool,
) -> BTreeSet<NodeId> {
    let mut open = Vec::from_iter(reached.iter().copied());
    while let Some(node) = open.pop() {
        open.extend(pairs_of(links, node).filter(|&&next| may_enter(next) && reached.insert(next)));
    }
    reached
}

/// Gives each listed node the names and ids of the descendants that no nearer one claims, and
/// returns those descendants.
fn roll(
    terms: &mut Terms,
    listed: &BTreeSet<NodeId>,
    children: &[(NodeId, NodeId)],
) -> BTreeSet<NodeId> {
    let mut owners = Vec::new();
    for &owner in listed {
        let below = descendants(children, [owner].into(), |child| !listed.contains(&child));
        owners.extend(below.into_iter().filter(|&node| node != owner).map(|node| (node, owner)));
    }
    owners.sort_unstable();
    let names = terms.names.iter().flat_map(|name| {
        pairs_of(&owners, name.node).map(|&node| Name {
            text: name.text.clone(),
            node,
            kind: None,
            role: name.role.max(Role::Synonym),
            ..*name
        })
    });
    let names: Vec<_> = names.collect();
    let own_ids = owners.iter().map(|&(node, owner)| (owner, terms.id(node).into()));
    let references = terms.references.iter().flat_map(|(node, reference)| {
        pairs_of(&owners, *node).map(|&owner| (owner, reference.clone()))
    });
    let references: Vec<_> = own_ids.chain(references).collect();
    terms.names.extend(names);
    terms.references.extend(references);
    owners.into_iter().map(|(node, _)| node).collect()
}

fn resolve_list(
    terms: &Terms,
    path: &Path,
    warnings: &mut Vec<String>,
) -> Result<BTreeSet<NodeId>> {
    let entries = lists::read(path)?;
    let (nodes, unknown) = resolve(terms, &entries);
    if !unknown.is_empty() {
        let error = Error::new(path, lists::describe_unknown(&unknown, entries.len()));
        if nodes.is_empty() {
            return Err(error);
        }
        warnings.push(error.to_string());
    }
    Ok(nodes)
}

/// The nodes that the entries stand for, and the entries that stand for none. An entry is an id, a
/// reference, a preferred name or another name, in that order.
fn resolve<'a>(terms: &Terms, entries: &'a [String]) -> (BTreeSet<NodeId>, Vec<&'a String>) {
    let key = |name: &str| Tokens::of(name).key().to_owned();
    let mut claims: HashMap<String, Vec<(Option<Role>, NodeId)>> =
        entries.iter().flat_map(|entry| [entry.clone(), key(entry)]).map(|k| (k, vec![])).collect();
    if !entries.is_empty() {
        let names =
            terms.names.par_iter().map(|name| (key(&name.text), Some(name.role), name.node));
        let references =
            terms.references.par_iter().map(|(node, id)| (id.to_string(), None, *node));
        let is_asked = |(key, ..): &(String, _, _)| claims.contains_key(key);
        for (key, role, node) in names.chain(references).filter(is_asked).collect::<Vec<_>>() {
            claims.entry(key).or_default().push((role, node));
        }
    }
    let (mut nodes, mut unknown) = (BTreeSet::new(), Vec::new());
    for entry in entries {
        let claims = || claims[entry].iter().chain(&claims[&key(entry)]);
        match (terms.find(entry), claims().map(|claim| claim.0).min()) {
            (Some(node), _) => nodes.extend([node]),
            (_, Some(best)) => nodes.extend(claims().filter(|c| c.0 == best).map(|c| c.1)),
            _ => unknown.push(entry),
        }
    }
    (nodes, unknown)
}
