//! The product against three plain loops, on small integers, whose sums are exact.

use std::mem::MaybeUninit;

use super::*;

impl View<'_> {
    fn at(self, row: usize, column: usize) -> f32 {
        self.values[row * self.steps[0] + column * self.steps[1]]
    }
}

fn both_layouts(values: &[f32], rows: usize, columns: usize) -> [View<'_>; 2] {
    let values = &values[..rows * columns];
    [View::rows(values, columns), View::rows(values, rows).transposed()]
}

fn check(left: View, right: View, bias: &[f32]) {
    let ([rows, depth], columns) = (left.shape, right.shape[1]);
    let cell = |at: usize| {
        let term = |step| left.at(at / columns, step) * right.at(step, at % columns);
        (0..depth).map(term).sum::<f32>() + bias[at % columns]
    };
    let expected: Vec<f32> = (0..rows * columns).map(cell).collect();
    let panels = Panels::new(right);
    for right in [Right::Packed(&panels), Right::Unpacked(right)] {
        let mut output = vec![MaybeUninit::new(f32::NAN); expected.len()];
        let found = multiply(left, right, Some(&bias[..columns]), &mut output);
        assert_eq!(found, expected, "{rows} × {depth} × {columns}");
        // The tile of wider vectors spans several panels; this runs its loops on any processor.
        output.fill(MaybeUninit::new(f32::NAN));
        assert_eq!(
            product::multiply_by_four_panels(left, right, &bias[..columns], &mut output),
            expected
        );
    }
}

#[test]
fn every_edge_of_a_tile_is_right() {
    let values: Vec<f32> = (0..8000).map(|at| (at * at % 23 - 11) as f32).collect();
    for rows in [1, 5, 6, 7, 19] {
        for depth in [1, 3, 4, 9, 33] {
            for columns in [1, 3, 8, 15, 16, 17, 32, 38, 49, 70, 201] {
                for left in both_layouts(&values, rows, depth) {
                    for right in both_layouts(&values[7..], depth, columns) {
                        check(left, right, &values[3..]);
                    }
                }
            }
        }
    }
}
