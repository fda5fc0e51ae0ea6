//! The kernel for 32 registers of 512 bits.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use super::{GROUP, Panels, STEP, Tile};

const ROWS: usize = 6;
const PANELS: usize = 2;

#[target_feature(enable = "avx512bw")]
pub(super) fn multiply(panels: &Panels, levels: &[u8], sums: &mut [MaybeUninit<i32>]) {
    panels.by_tiles(levels, sums, |tile| bytemuck::cast(multiply_tile(tile)));
}

#[inline]
#[target_feature(enable = "avx512bw")]
fn multiply_tile(tile: Tile<ROWS, PANELS>) -> [[__m512i; PANELS]; ROWS] {
    let Tile { rows, panels: [first, second], upcoming: (mut upcoming, distance) } = tile;
    let mut totals = [[_mm512_setzero_si512(); PANELS]; ROWS];
    for (number, (first, second)) in first.iter().zip(second).enumerate() {
        _mm_prefetch::<_MM_HINT_T1>(upcoming.cast());
        upcoming = upcoming.wrapping_add(distance);
        let mut narrow = [[_mm512_setzero_si512(); PANELS]; ROWS];
        for at in 0..GROUP / STEP {
            let weights: [__m512i; PANELS] = bytemuck::cast([first[at].0, second[at].0]);
            for (narrow, row) in narrow.iter_mut().zip(rows) {
                let levels = _mm512_set1_epi32(i32::from_ne_bytes(row[number].as_chunks().0[at]));
                for (sum, weights) in narrow.iter_mut().zip(weights) {
                    *sum = pinned(_mm512_add_epi16(*sum, _mm512_maddubs_epi16(levels, weights)));
                }
            }
        }
        for (total, &sum) in totals.as_flattened_mut().iter_mut().zip(narrow.as_flattened()) {
            *total = _mm512_add_epi32(*total, _mm512_madd_epi16(sum, _mm512_set1_epi16(1)));
        }
    }
    totals
}

/// Keeps the compiler from regrouping the sums, which takes more registers than there are.
#[inline]
#[target_feature(enable = "avx512bw")]
fn pinned(mut sum: __m512i) -> __m512i {
    // SAFETY: it holds no instruction.
    unsafe { asm!("/* {} */", inout(zmm_reg) sum, options(nomem, nostack, preserves_flags)) };
    sum
}
