//! A place in the transducer of keys.

use fst::raw::{Fst, Node, Output};

use super::Part;

#[derive(Clone, Copy)]
pub struct Walk<'a> {
    keys: &'a Fst<Part>,
    node: Node<'a>,
    output: Output,
}

impl<'a> Walk<'a> {
    pub(super) fn new(keys: &'a Fst<Part>) -> Self {
        Self { keys, node: keys.root(), output: Output::zero() }
    }

    /// The place after `text`, if some key goes on with it.
    pub fn along(mut self, text: &str) -> Option<Self> {
        for byte in text.bytes() {
            self = self.take(self.node.find_input(byte)?);
        }
        Some(self)
    }

    /// Each byte that some key goes on with, and a way to the place after it.
    pub fn turns(self) -> impl Iterator<Item = (u8, impl Fn() -> Self)> {
        (0..self.node.len()).map(move |at| (self.node.transition(at).inp, move || self.take(at)))
    }

    /// Where the senses lie, if a key ends here.
    pub fn position(self) -> Option<u64> {
        self.node.is_final().then(|| self.output.cat(self.node.final_output()).value())
    }

    #[inline]
    fn take(self, turn: usize) -> Self {
        let transition = self.node.transition(turn);
        let output = self.output.cat(transition.out);
        Self { node: self.keys.node(transition.addr), output, ..self }
    }
}
