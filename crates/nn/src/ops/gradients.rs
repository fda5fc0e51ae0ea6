//! A short cut for the gradients of variables.
//!
//! candle adds each gradient to a fresh tensor of zeros. For weights that is three needless passes
//! over main memory, so the fused operations hand theirs over here.

use std::cell::RefCell;

use candle_core::backprop::GradStore;
use candle_core::{Result, Tensor, TensorId};

thread_local! {
    /// Present while [`backward`] runs on this thread.
    static KEPT: RefCell<Option<Vec<(TensorId, Tensor)>>> = const { RefCell::new(None) };
}

/// What `loss.backward()` gives, sooner.
pub fn backward(loss: &Tensor) -> Result<GradStore> {
    // A thread that waits inside a kernel may take up another shard, so calls can nest.
    let outer = KEPT.replace(Some(Vec::new()));
    let store = loss.backward();
    let (kept, mut store) = (KEPT.replace(outer), store?);
    for (id, gradient) in kept.into_iter().flatten() {
        let total = store.get_id(id).map(|other| other + &gradient).transpose()?;
        store.insert_id(id, total.unwrap_or(gradient));
    }
    Ok(store)
}

/// Keeps the gradient of `input` for [`backward`], or else returns it for candle to pass on.
pub(super) fn keep(input: &Tensor, gradient: Tensor) -> Option<Tensor> {
    KEPT.with_borrow_mut(|kept| match kept {
        Some(kept) if input.is_variable() => {
            kept.push((input.id(), gradient));
            None
        }
        _ => Some(gradient),
    })
}
