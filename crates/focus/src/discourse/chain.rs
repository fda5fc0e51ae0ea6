//! The forward-backward algorithm.

use std::array::from_fn;

use super::{ROLES, Roles};

/// The score of going from one role to another.
pub(super) type Transitions = [Roles; ROLES];

pub(super) struct Chain {
    /// For each sentence, the weight of the paths up to and with it.
    forward: Vec<Roles>,
    /// For each sentence, the weight of the paths after it.
    backward: Vec<Roles>,
    own: Vec<Roles>,
    steps: Transitions,
}

fn normalised<const N: usize>(weights: [f32; N]) -> [f32; N] {
    let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    weights.map(|weight| weight / total)
}

fn sum(term: impl Fn(usize) -> f32) -> f32 {
    (0..ROLES).map(term).sum()
}

impl Chain {
    pub fn new(scores: &[Roles], transitions: &Transitions) -> Self {
        let weights = |scores: &Roles| {
            let most = scores.iter().copied().fold(f32::MIN, f32::max);
            scores.map(|score| (score - most).exp())
        };
        let (own, steps): (Vec<_>, _) =
            (scores.iter().map(weights).collect(), transitions.map(|row| row.map(f32::exp)));
        let (mut forward, mut backward) = (own.clone(), vec![[1.0; ROLES]; own.len()]);
        for at in 1..own.len() {
            forward[at] = normalised(from_fn(|to| {
                own[at][to] * sum(|from| forward[at - 1][from] * steps[from][to])
            }));
            let next = own.len() - at;
            backward[next - 1] = normalised(from_fn(|from| {
                sum(|to| steps[from][to] * own[next][to] * backward[next][to])
            }));
        }
        Self { forward, backward, own, steps }
    }

    /// The probability of each role for each sentence.
    pub fn marginals(&self) -> Vec<Roles> {
        let both = self.forward.iter().zip(&self.backward);
        both.map(|(forward, backward)| normalised(from_fn(|role| forward[role] * backward[role])))
            .collect()
    }

    /// How often each transition is expected.
    pub fn transitions(&self) -> Transitions {
        let mut expected = Transitions::default();
        for at in 1..self.own.len() {
            let pairs: [f32; ROLES * ROLES] = normalised(from_fn(|pair| {
                let (from, to) = (pair / ROLES, pair % ROLES);
                self.forward[at - 1][from]
                    * self.steps[from][to]
                    * self.own[at][to]
                    * self.backward[at][to]
            }));
            expected
                .as_flattened_mut()
                .iter_mut()
                .zip(pairs)
                .for_each(|(total, pair)| *total += pair);
        }
        expected
    }
}
