//! What the sources have said so far. It is laid out for millions of names.

use indexmap::IndexSet;

use crate::compiled::MOST_KINDS;

/// The type of a concept that no source gives one.
pub const UNTYPED: &str = "Term";
/// Begins the made-up id of a bare term.
const BARE: char = '\0';

/// An id's place in [`Terms::ids`].
pub type NodeId = u32;
/// A type's place in [`Terms::kinds`].
pub type KindId = u16;

/// In order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Preferred,
    Synonym,
    /// Too ambiguous to look for in text.
    LinkOnly,
}

pub struct Name {
    pub text: Box<str>,
    pub node: NodeId,
    /// Set where it is not the node's own.
    pub kind: Option<KindId>,
    pub source: u16,
    pub role: Role,
}

#[derive(Clone, Copy, Default)]
pub struct Node {
    pub kind: Option<KindId>,
    /// The place of its preferred name among the names as they were read.
    pub title: Option<u32>,
}

#[derive(Default)]
pub struct Terms {
    ids: IndexSet<Box<str>>,
    pub kinds: IndexSet<String>,
    pub nodes: Vec<Node>,
    pub names: Vec<Name>,
    /// Child and parent.
    pub links: Vec<(NodeId, NodeId)>,
    pub references: Vec<(NodeId, Box<str>)>,
    /// MeSH's tree numbers.
    pub trees: Vec<(NodeId, Box<str>)>,
    /// The number of the source that is being read.
    pub source: u16,
}

/// With its white space as single spaces, since tabs and line ends delimit the compiled file.
pub fn tidy(text: &str) -> String {
    let parts = text.split(|c: char| c.is_whitespace() || c == BARE).filter(|p| !p.is_empty());
    parts.collect::<Vec<_>>().join(" ")
}

impl Terms {
    /// The node with this id; a new one each time for an empty id.
    pub fn node(&mut self, id: &str) -> NodeId {
        if let Some(known) = self.find(id) {
            return known;
        }
        let id = Some(tidy(id)).filter(|id| !id.is_empty());
        let id = id.unwrap_or_else(|| format!("{BARE}{}", self.ids.len()));
        let (number, _) = self.ids.insert_full(id.into());
        self.nodes.resize(self.ids.len(), Node::default());
        number as NodeId
    }

    pub fn find(&self, id: &str) -> Option<NodeId> {
        self.ids.get_index_of(id).map(|number| number as NodeId)
    }

    /// Empty for a bare term.
    pub fn id(&self, node: NodeId) -> &str {
        Some(&*self.ids[node as usize]).filter(|id| !id.starts_with(BARE)).unwrap_or("")
    }

    pub fn kind(&mut self, name: &str) -> Result<KindId, String> {
        let known = self.kinds.get_index_of(name);
        match known.unwrap_or_else(|| self.kinds.insert_full(tidy(name)).0) {
            MOST_KINDS.. => Err(format!("a lexicon can have at most {MOST_KINDS} types")),
            number => Ok(number as KindId),
        }
    }

    /// Gives the node this type, unless it has one.
    pub fn set_kind(&mut self, node: NodeId, name: &str) -> Result<KindId, String> {
        let kind = self.kind(name)?;
        self.nodes[node as usize].kind.get_or_insert(kind);
        Ok(kind)
    }

    pub fn add_name(&mut self, node: NodeId, text: &str, role: Role) {
        self.add_typed_name(node, text, role, None);
    }

    /// A node's first preferred name stays its only one.
    pub fn add_typed_name(&mut self, node: NodeId, text: &str, role: Role, kind: Option<KindId>) {
        let (text, title) = (tidy(text), &mut self.nodes[node as usize].title);
        if !text.is_empty() {
            let role = if title.is_some() { role.max(Role::Synonym) } else { role };
            if role == Role::Preferred {
                *title = Some(self.names.len() as u32);
            }
            self.names.push(Name { text: text.into(), node, kind, source: self.source, role });
        }
    }

    pub fn add_parent(&mut self, node: NodeId, parent: &str) {
        if !parent.trim().is_empty() {
            let parent = self.node(parent);
            self.links.extend((parent != node).then_some((node, parent)));
        }
    }

    pub fn add_reference(&mut self, node: NodeId, id: &str) {
        let id = tidy(id);
        self.references.extend((!id.is_empty()).then(|| (node, id.into())));
    }
}

/// The pairs that begin with `node`, in a sorted list of them.
pub fn pairs_of<T>(pairs: &[(NodeId, T)], node: NodeId) -> impl Iterator<Item = &T> {
    let start = pairs.partition_point(|pair| pair.0 < node);
    pairs[start..].iter().take_while(move |pair| pair.0 == node).map(|pair| &pair.1)
}
