//! An LSTM's recurrence over sequences laid end to end, all stepped together.
//!
//! The input is already projected: a row holds the input, forget, candidate and output gates.

use rten_simd::SimdUnaryOp;
use rten_vecmath::Sigmoid;

use crate::linear::{product, transposed_product};
use crate::matrix::{Panels, Right, View};
use crate::vector::{add_scaled, tanh};

/// What the backward pass needs from the forward pass.
pub struct Activations {
    gates: Vec<f32>,
    cells: Vec<f32>,
}

/// One step of one sequence: activates `gates`, updates `cell` and writes `hidden`.
pub fn step(gates: &mut [f32], cell: &mut [f32], hidden: &mut [f32]) {
    let width = cell.len();
    Sigmoid {}.map_mut(&mut gates[..2 * width]);
    tanh(&mut gates[2 * width..3 * width]);
    Sigmoid {}.map_mut(&mut gates[3 * width..]);
    let [input, forget, candidate, output] = quarters(gates);
    for at in 0..width {
        cell[at] = forget[at] * cell[at] + input[at] * candidate[at];
    }
    hidden.copy_from_slice(cell);
    tanh(hidden);
    hidden.iter_mut().zip(output).for_each(|(hidden, output)| *hidden *= output);
}

fn quarters(gates: &[f32]) -> [&[f32]; 4] {
    let width = gates.len() / 4;
    [0, 1, 2, 3].map(|gate| &gates[gate * width..][..width])
}

/// For each time step, the rows of the sequences that reach it, longest sequence first. So the
/// sequences of a step are a prefix of those of the step before.
fn schedule(lengths: &[usize]) -> Vec<Vec<usize>> {
    let starts =
        lengths.iter().scan(0, |next, &length| Some(std::mem::replace(next, *next + length)));
    let mut sequences: Vec<(usize, usize)> = starts.zip(lengths.iter().copied()).collect();
    sequences.sort_by_key(|&(_, length)| std::cmp::Reverse(length));
    let rows_at = |time| {
        let live = sequences.iter().take_while(move |&&(_, length)| length > time);
        live.map(|&(start, _)| start + time).collect()
    };
    (0..lengths.iter().copied().max().unwrap_or(0)).map(rows_at).collect()
}

/// The hidden state at every row, given a recurrent weight of `4·width × width`.
pub fn forward(
    input: &[f32],
    weight: &[f32],
    lengths: &[usize],
    width: usize,
) -> (Vec<f32>, Activations) {
    let recurrent = Panels::new(View::rows(weight, width).transposed());
    let mut gates = input.to_vec();
    let (mut cells, mut output) = (vec![0.0; input.len() / 4], vec![0.0; input.len() / 4]);
    let (mut cell, mut hidden) =
        (vec![0.0; lengths.len() * width], vec![0.0; lengths.len() * width]);
    for live in schedule(lengths) {
        let fed_back = product(&hidden[..live.len() * width], Right::Packed(&recurrent), None);
        for (slot, &row) in live.iter().enumerate() {
            let gates = &mut gates[row * 4 * width..][..4 * width];
            let cell = &mut cell[slot * width..][..width];
            let hidden = &mut hidden[slot * width..][..width];
            add_scaled(gates, &fed_back[slot * 4 * width..], 1.0);
            step(gates, cell, hidden);
            cells[row * width..][..width].copy_from_slice(cell);
            output[row * width..][..width].copy_from_slice(hidden);
        }
    }
    (output, Activations { gates, cells })
}

/// The gradients of the input and of the recurrent weight.
pub fn backward(
    weight: &[f32],
    output: &[f32],
    activations: &Activations,
    gradient: &[f32],
    lengths: &[usize],
    width: usize,
) -> [Vec<f32>; 2] {
    let recurrent = Panels::new(View::rows(weight, width));
    let mut squashed_cells = activations.cells.clone();
    tanh(&mut squashed_cells);
    let mut of_input = vec![0.0; activations.gates.len()];
    let mut previous_outputs = vec![0.0; output.len()];
    let (mut of_cell, mut of_hidden) = (vec![0.0; lengths.len() * width], Vec::new());
    let zeros = vec![0.0; width];
    for (time, live) in schedule(lengths).iter().enumerate().rev() {
        of_hidden.resize(live.len() * width, 0.0);
        let mut of_gates = vec![0.0; live.len() * 4 * width];
        for (slot, (&row, of_gates)) in live.iter().zip(of_gates.chunks_mut(4 * width)).enumerate()
        {
            let here = row * width..(row + 1) * width;
            let mut previous_cell = &zeros[..];
            if time > 0 {
                let before = here.start - width..here.start;
                previous_cell = &activations.cells[before.clone()];
                previous_outputs[here.clone()].copy_from_slice(&output[before]);
            }
            let of_hidden = &mut of_hidden[slot * width..][..width];
            add_scaled(of_hidden, &gradient[here.clone()], 1.0);
            let gates = &activations.gates[row * 4 * width..][..4 * width];
            let of_cell = &mut of_cell[slot * width..][..width];
            step_back(gates, previous_cell, &squashed_cells[here], of_hidden, of_cell, of_gates);
            of_input[row * 4 * width..][..4 * width].copy_from_slice(of_gates);
        }
        of_hidden = product(&of_gates, Right::Packed(&recurrent), None);
    }
    let of_weight = transposed_product(&of_input, 4 * width, View::rows(&previous_outputs, width));
    [of_input, of_weight]
}

/// Writes `of_gates`, and moves `of_cell` one step back in time.
fn step_back(
    gates: &[f32],
    previous_cell: &[f32],
    squashed_cell: &[f32],
    of_hidden: &[f32],
    of_cell: &mut [f32],
    of_gates: &mut [f32],
) {
    let width = of_cell.len();
    let [input, forget, candidate, output] = quarters(gates);
    let sigmoid_slope = |value: f32| value * (1.0 - value);
    let tanh_slope = |value: f32| 1.0 - value * value;
    for at in 0..width {
        let total = of_cell[at] + of_hidden[at] * output[at] * tanh_slope(squashed_cell[at]);
        of_gates[at] = total * candidate[at] * sigmoid_slope(input[at]);
        of_gates[width + at] = total * previous_cell[at] * sigmoid_slope(forget[at]);
        of_gates[2 * width + at] = total * input[at] * tanh_slope(candidate[at]);
        of_gates[3 * width + at] = of_hidden[at] * squashed_cell[at] * sigmoid_slope(output[at]);
        of_cell[at] = total * forget[at];
    }
}
