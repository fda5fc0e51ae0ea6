//! A linear-chain CRF over one sentence, given each word's score for each label.

pub(super) struct Crf {
    /// The score from each label to each. The last row and column are the sentence's edge.
    scores: Vec<Vec<f64>>,
    /// Their exponentials.
    weights: Vec<Vec<f64>>,
    edge: usize,
}

/// The forward and backward sums, scaled word by word.
struct Sums {
    /// The exponentials of each word's scores, over that word's scale.
    emitted: Vec<Vec<f64>>,
    forward: Vec<Vec<f64>>,
    backward: Vec<Vec<f64>>,
    log_total: f64,
}

impl Sums {
    fn marginals(&self) -> Vec<Vec<f64>> {
        let product =
            |(a, b): (&Vec<f64>, &Vec<f64>)| a.iter().zip(b).map(|(a, b)| a * b).collect();
        self.forward.iter().zip(&self.backward).map(product).collect()
    }
}

impl Crf {
    pub fn new(transitions: &[Vec<f32>]) -> Self {
        let map = |each: fn(f64) -> f64| -> Vec<Vec<f64>> {
            transitions.iter().map(|row| row.iter().map(|&x| each(x.into())).collect()).collect()
        };
        Self { scores: map(|score| score), weights: map(f64::exp), edge: transitions.len() - 1 }
    }

    /// The best sequence of labels, by Viterbi's algorithm.
    pub fn likeliest(&self, words: &[Vec<f32>]) -> Vec<usize> {
        let best_into = |totals: &[f64], to: usize| {
            let paths = totals
                .iter()
                .enumerate()
                .map(|(from, total)| (from, total + self.scores[from][to]));
            paths.fold((0, f64::MIN), |best, path| if path.1 > best.1 { path } else { best })
        };
        let mut totals = vec![f64::MIN; self.edge + 1];
        totals[self.edge] = 0.0;
        let mut sources: Vec<Vec<usize>> = Vec::new();
        for word in words {
            let paths = word.iter().enumerate().map(|(to, &score)| {
                let (from, total) = best_into(&totals, to);
                (from, total + f64::from(score))
            });
            let (from, reached) = paths.unzip();
            sources.push(from);
            totals = reached;
        }
        let (mut label, mut labels) = (best_into(&totals, self.edge).0, vec![0; words.len()]);
        for (slot, sources) in labels.iter_mut().zip(sources).rev() {
            (*slot, label) = (label, sources[label]);
        }
        labels
    }

    /// The probability of each label at each word.
    pub fn marginals(&self, words: &[Vec<f32>]) -> Vec<Vec<f64>> {
        self.sums(words).marginals()
    }

    /// The negative log-probability of `labels`. It appends its gradient for the words' scores,
    /// and adds that for the transitions.
    pub fn surprise(
        &self,
        words: &[Vec<f32>],
        labels: &[usize],
        of_words: &mut Vec<f32>,
        of_transitions: &mut [f32],
    ) -> f64 {
        let (sums, edge) = (self.sums(words), self.edge);
        let mut count = |from: usize, to: usize, share: f64| {
            of_transitions[from * (edge + 1) + to] += share as f32;
        };
        let (mut score, mut previous) = (0.0, edge);
        for (at, (marginals, &label)) in sums.marginals().iter().zip(labels).enumerate() {
            for (to, &marginal) in marginals.iter().enumerate() {
                of_words.push((marginal - f64::from(to == label)) as f32);
                match at.checked_sub(1) {
                    None => count(edge, to, marginal),
                    Some(before) => (0..edge).for_each(|from| {
                        let arrival = sums.forward[before][from] * self.weights[from][to];
                        count(from, to, arrival * sums.emitted[at][to] * sums.backward[at][to]);
                    }),
                }
                if at + 1 == words.len() {
                    count(to, edge, marginal);
                }
            }
            count(previous, label, -1.0);
            score += self.scores[previous][label] + f64::from(words[at][label]);
            previous = label;
        }
        count(previous, edge, -1.0);
        sums.log_total - score - self.scores[previous][edge]
    }

    fn sums(&self, words: &[Vec<f32>]) -> Sums {
        let labels = || 0..self.edge;
        let into = |before: Option<&Vec<f64>>, to: usize| match before {
            Some(before) => labels().map(|from| before[from] * self.weights[from][to]).sum(),
            None => self.weights[self.edge][to],
        };
        let (mut emitted, mut forward, mut log_total) = (Vec::new(), Vec::new(), 0.0);
        for word in words {
            let largest = word.iter().copied().fold(f32::MIN, f32::max);
            let weights: Vec<f64> =
                word.iter().map(|score| f64::from(score - largest).exp()).collect();
            let reached: Vec<f64> =
                labels().map(|to| into(forward.last(), to) * weights[to]).collect();
            let scale: f64 = reached.iter().sum();
            let scaled =
                |values: Vec<f64>| values.iter().map(|value| value / scale).collect::<Vec<_>>();
            emitted.push(scaled(weights));
            forward.push(scaled(reached));
            log_total += scale.ln() + f64::from(largest);
        }
        let closing = into(forward.last(), self.edge);
        let mut backward: Vec<Vec<f64>> =
            vec![labels().map(|from| self.weights[from][self.edge] / closing).collect()];
        for (step, emitted) in emitted.iter().skip(1).rev().enumerate() {
            let after = &backward[step];
            let onward = |from: usize| {
                labels().map(|to| self.weights[from][to] * emitted[to] * after[to]).sum()
            };
            backward.push(labels().map(onward).collect());
        }
        backward.reverse();
        Sums { emitted, forward, backward, log_total: log_total + closing.ln() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(rows: usize, columns: usize, salt: f32) -> Vec<Vec<f32>> {
        let cell =
            |row: usize, column: usize| 2.0 * (salt * (1 + 7 * row + column * column) as f32).sin();
        (0..rows).map(|row| (0..columns).map(|column| cell(row, column)).collect()).collect()
    }

    fn surprise(transitions: &[Vec<f32>], words: &[Vec<f32>], labels: &[usize]) -> f64 {
        Crf::new(transitions).surprise(words, labels, &mut Vec::new(), &mut [0.0; 16])
    }

    #[test]
    fn all_sequences_share_a_probability_of_one_and_viterbi_finds_the_best() {
        for length in 1..=4 {
            let (transitions, words) = (table(4, 4, 1.3), table(length as usize, 3, 0.7));
            let sequence = |code: usize| (0..length).map(|at| code / 3_usize.pow(at) % 3).collect();
            let all: Vec<Vec<usize>> = (0..3_usize.pow(length)).map(sequence).collect();
            let chance = |labels: &Vec<usize>| (-surprise(&transitions, &words, labels)).exp();
            assert!((all.iter().map(chance).sum::<f64>() - 1.0).abs() < 1e-6);
            let best = all.iter().max_by(|a, b| chance(a).total_cmp(&chance(b))).unwrap();
            assert_eq!(&Crf::new(&transitions).likeliest(&words), best);
        }
    }

    #[test]
    fn gradients_match_finite_differences() {
        let (transitions, words, labels) = (table(4, 4, 1.3), table(4, 3, 0.7), [2, 0, 1, 1]);
        let (mut of_words, mut of_transitions) = (Vec::new(), [0.0; 16]);
        let loss =
            Crf::new(&transitions).surprise(&words, &labels, &mut of_words, &mut of_transitions);
        let nudged = |table: &[Vec<f32>], cell: usize| {
            let (mut table, columns) = (table.to_vec(), table[0].len());
            table[cell / columns][cell % columns] += 1e-3;
            table
        };
        let is_slope =
            |after: f64, slope: f32| ((after - loss) * 1e3 - f64::from(slope)).abs() < 5e-3;
        for (cell, slope) in of_words.into_iter().enumerate() {
            assert!(is_slope(surprise(&transitions, &nudged(&words, cell), &labels), slope));
        }
        for (cell, slope) in of_transitions.into_iter().enumerate() {
            assert!(is_slope(surprise(&nudged(&transitions, cell), &words, &labels), slope));
        }
    }
}
