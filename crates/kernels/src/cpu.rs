//! Using the whole processor: its widest vectors, its caches and its cores.

use std::mem::MaybeUninit;

use rayon::prelude::*;
use rten_simd::{Isa, SimdOp};

/// How many values make a piece of element-wise work worth handing to another thread.
pub(crate) const TASK_SIZE: usize = 1 << 15;

/// Runs plain loops compiled for the widest vectors at hand. Mark `work` `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);

    impl<T, F: FnOnce() -> T> SimdOp for Work<F> {
        type Output = T;

        #[inline(always)]
        fn eval<I: Isa>(self, _: I) -> T {
            self.0()
        }
    }

    Work(work).dispatch()
}

/// A vector whose blocks `fill(first_index, block)` initialises side by side, and returns.
pub(crate) fn by_blocks(
    length: usize,
    block: usize,
    fill: impl Fn(usize, &mut [MaybeUninit<f32>]) -> &mut [f32] + Sync,
) -> Vec<f32> {
    let mut output = Vec::with_capacity(length);
    let blocks = output.spare_capacity_mut()[..length].par_chunks_mut(block.max(1)).enumerate();
    blocks.for_each(|(number, values)| {
        let whole = (values.as_ptr().cast(), values.len());
        let filled = fill(number * block, values);
        assert_eq!((filled.as_ptr(), filled.len()), whole);
    });
    // SAFETY: each block came back whole, as initialised values.
    #[allow(unsafe_code)]
    unsafe {
        output.set_len(length);
    }
    output
}

/// A cache line's worth of values. A vector load across two lines costs as much as two.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Line<T, const N: usize>(pub [T; N]);

/// Memory that a loop will soon need, to be fetched a little in each of its rounds.
///
/// Weights come from main memory, and asking for many lines at once stalls the one who asks.
pub(crate) struct Upcoming {
    next: *const u8,
    step: usize,
    rounds: usize,
}

impl Upcoming {
    /// `lines` cache lines from `start`, `distance` bytes apart, for a loop of so many `rounds`.
    #[inline(always)]
    pub fn new<T>(start: *const T, lines: usize, distance: usize, rounds: usize) -> Self {
        const LINE: usize = 64;
        if distance > LINE {
            return Self { next: start.cast(), step: distance, rounds: lines };
        }
        let step = (lines * LINE).div_ceil(rounds.max(1)).min(LINE);
        Self { next: start.cast(), step, rounds }
    }

    /// The addresses for the next `rounds`: the first, and the bytes from one to the next.
    #[inline(always)]
    pub fn take(&mut self, rounds: usize) -> (*const u8, usize) {
        let (first, step) = (self.next, if self.rounds > 0 { self.step } else { 0 });
        self.next = first.wrapping_add(rounds * step);
        self.rounds = self.rounds.saturating_sub(rounds);
        (first, step)
    }
}
