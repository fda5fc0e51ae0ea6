//! The kernel for 16 registers of 256 bits.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use super::{Panels, Tile};

const ROWS: usize = 3;

#[target_feature(enable = "avx2")]
pub(super) fn multiply(panels: &Panels, levels: &[u8], sums: &mut [MaybeUninit<i32>]) {
    panels.by_tiles(levels, sums, |tile| bytemuck::cast(multiply_tile(tile)));
}

#[inline]
#[target_feature(enable = "avx2")]
fn multiply_tile(tile: Tile<ROWS, 1>) -> [[__m256i; 2]; ROWS] {
    let Tile { rows, panels: [panel], upcoming: (mut upcoming, distance) } = tile;
    let mut totals = [[_mm256_setzero_si256(); 2]; ROWS];
    for (number, group) in panel.iter().enumerate() {
        _mm_prefetch::<_MM_HINT_T0>(upcoming.cast());
        upcoming = upcoming.wrapping_add(distance);
        let mut narrow = [[_mm256_setzero_si256(); 2]; ROWS];
        for (at, step) in group.iter().enumerate() {
            let weights: [__m256i; 2] = bytemuck::cast(step.0);
            for (narrow, row) in narrow.iter_mut().zip(rows) {
                let levels = _mm256_set1_epi32(i32::from_ne_bytes(row[number].as_chunks().0[at]));
                for (sum, weights) in narrow.iter_mut().zip(weights) {
                    *sum = pinned(_mm256_add_epi16(*sum, _mm256_maddubs_epi16(levels, weights)));
                }
            }
        }
        for (total, &sum) in totals.as_flattened_mut().iter_mut().zip(narrow.as_flattened()) {
            *total = _mm256_add_epi32(*total, _mm256_madd_epi16(sum, _mm256_set1_epi16(1)));
        }
    }
    totals
}

/// Keeps the compiler from regrouping the sums, which takes more registers than there are.
#[inline]
#[target_feature(enable = "avx2")]
fn pinned(mut sum: __m256i) -> __m256i {
    // SAFETY: it holds no instruction.
    unsafe { asm!("/* {} */", inout(ymm_reg) sum, options(nomem, nostack, preserves_flags)) };
    sum
}
