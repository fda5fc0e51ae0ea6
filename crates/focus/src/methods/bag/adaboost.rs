//! AdaBoostM1 (Freund and Schapire 1997) over decision trees of a fixed depth.

use focalis_nn::{Result, Weights, check_range};
use serde::{Deserialize, Serialize};

use super::{Classifier, Example, Fit, View};
use crate::cues::put_values;
use crate::stored::Design;

const DEPTHS: std::ops::RangeInclusive<u32> = 1..=12;

#[derive(Serialize, Deserialize)]
pub(crate) struct Settings {
    view: View,
    /// The number of trees.
    epochs: usize,
    depth: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { view: View::All, epochs: 100, depth: 2 }
    }
}

/// Whole binary trees, each laid out as a heap. An inner node holds the feature that it asks for,
/// and a leaf its weighted vote.
pub(crate) struct Forest {
    nodes: Vec<f32>,
    depth: u32,
}

fn tree_size(depth: u32) -> usize {
    (2 << depth) - 1
}

fn vote(tree: &[f32], rows: &[u32]) -> f32 {
    let mut node = 0;
    while node < tree.len() / 2 {
        node = 2 * node + 1 + usize::from(rows.binary_search(&(tree[node] as u32)).is_ok());
    }
    tree[node]
}

impl Forest {
    pub fn load(weights: &Weights, depth: u32) -> Result<Self> {
        check_range("depth", depth, DEPTHS)?;
        Ok(Self { nodes: weights.get("trees")?.to_vec1()?, depth })
    }
}

impl Classifier for Forest {
    const IS_BINARY: bool = true;

    fn margin(&self, rows: &[u32]) -> f32 {
        self.nodes.chunks_exact(tree_size(self.depth)).map(|tree| vote(tree, rows)).sum()
    }

    fn store(&self, weights: &mut Weights) -> Result<()> {
        put_values(weights, "trees", self.nodes.clone())
    }
}

/// The weight of background and of focus.
type Masses = [f64; 2];

fn impurity([background, focus]: Masses) -> f64 {
    background * focus / (background + focus).max(f64::MIN_POSITIVE)
}

/// Fills in a node and all under it, with votes of 1 and -1.
fn grow(tree: &mut [f32], node: usize, members: Vec<(&Example, f64)>, features: usize) {
    let mut total = Masses::default();
    members.iter().for_each(|(example, weight)| total[usize::from(example.is_focus)] += weight);
    if node >= tree.len() / 2 {
        tree[node] = if total[1] > total[0] { 1.0 } else { -1.0 };
        return;
    }
    let mut having = vec![Masses::default(); features];
    for (Example { rows, is_focus }, weight) in &members {
        rows.iter().for_each(|&row| having[row as usize][usize::from(*is_focus)] += weight);
    }
    let lacking = |with: Masses| [0, 1].map(|class| (total[class] - with[class]).max(0.0));
    let splits = having.into_iter().map(|with| impurity(with) + impurity(lacking(with))).zip(0..);
    let feature: u32 = splits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, feature)| feature);
    tree[node] = feature as f32;
    let (with, without) =
        members.into_iter().partition(|(example, _)| example.rows.binary_search(&feature).is_ok());
    grow(tree, 2 * node + 1, without, features);
    grow(tree, 2 * node + 2, with, features);
}

impl Fit for Settings {
    type Model = Forest;

    fn plan(&self) -> Result<(View, usize, Design)> {
        check_range("depth", self.depth, DEPTHS)?;
        Ok((self.view, self.epochs, Design::Adaboost { view: self.view, depth: self.depth }))
    }

    fn fit(&self, examples: &[Example], features: usize) -> Forest {
        let (mut weights, mut nodes) =
            (vec![(examples.len() as f64).recip(); examples.len()], Vec::new());
        for _ in 0..self.epochs {
            let mut tree = vec![0.0; tree_size(self.depth)];
            grow(&mut tree, 0, examples.iter().zip(weights.iter().copied()).collect(), features);
            let is_wrong: Vec<_> = examples
                .iter()
                .map(|example| (vote(&tree, &example.rows) > 0.0) != example.is_focus)
                .collect();
            let error: f64 = weights
                .iter()
                .zip(&is_wrong)
                .map(|(weight, &is_wrong)| weight * f64::from(is_wrong))
                .sum();
            let (say, inner) =
                (((1.0 - error) / error.max(1e-4)).ln().max(0.0) as f32, tree.len() / 2);
            tree[inner..].iter_mut().for_each(|vote| *vote *= say);
            nodes.extend(tree);
            if error == 0.0 || error >= 0.5 {
                break;
            }
            for (weight, is_wrong) in weights.iter_mut().zip(is_wrong) {
                *weight /= 2.0 * if is_wrong { error } else { 1.0 - error };
            }
        }
        Forest { nodes, depth: self.depth }
    }
}
