//! Walking a lexicon's keys along running text.

use fst::raw::{Fst, Node, Output};

use crate::keys::{BREAK, Token};
use crate::lexicon::Part;
use crate::{Concept, Lexicon};

/// The longest name that `tokens` begin with and `is_wanted` accepts, and its count of tokens.
pub fn longest_match<'a>(
    lexicon: &'a Lexicon,
    tokens: &[Token],
    is_wanted: impl Fn(&Concept) -> bool,
) -> Option<(usize, Concept<'a>)> {
    let keys = lexicon.keys();
    let accept = |length: usize, position: Option<u64>| {
        let ends_word = tokens.get(length).is_none_or(|next| !next.is_glued);
        let concept = lexicon.senses(position.filter(|_| ends_word)?).find(&is_wanted)?;
        Some((length, concept))
    };
    let (first, rest) = tokens.split_first()?;
    let mut longest = accept(1, keys.get(first.key_alone()).map(Output::value));
    let mut state = advance(keys, (keys.root(), Output::zero()), &first.folded);
    for (index, token) in rest.iter().enumerate() {
        state = state
            .and_then(|state| advance(keys, state, if token.follows_break { BREAK } else { " " }))
            .and_then(|state| advance(keys, state, &token.folded));
        let Some((node, output)) = state else { break };
        let position = node.is_final().then(|| output.cat(node.final_output()).value());
        longest = accept(index + 2, position).or(longest);
    }
    longest
}

type State<'a> = (Node<'a>, Output);

fn advance<'a>(keys: &'a Fst<Part>, from: State<'a>, text: &str) -> Option<State<'a>> {
    text.bytes().try_fold(from, |(node, output), byte| {
        let transition = node.transition(node.find_input(byte)?);
        Some((keys.node(transition.addr), output.cat(transition.out)))
    })
}
