//! Lets kernels on plain slices take part in candle's autograd.

use std::cell::Cell;

use candle_core::{
    CpuStorage, CustomOp1, CustomOp2, CustomOp3, InplaceOp1, Layout, Result, Shape, Storage,
    Tensor, bail,
};

use super::gradients::keep;

/// An operation on one to three contiguous inputs.
pub(super) trait Kernel: Send + Sync + 'static {
    const NAME: &'static str;

    fn forward(&self, inputs: &[&[f32]]) -> Vec<f32>;

    /// The gradient of each input, in order.
    fn backward(&self, inputs: &[&[f32]], output: &[f32], gradient: &[f32]) -> Vec<Vec<f32>>;
}

pub(super) fn apply<K: Kernel>(
    kernel: K,
    inputs: &[&Tensor],
    shape: (usize, usize),
) -> Result<Tensor> {
    let operation = Operation { kernel, shape: shape.into() };
    match inputs {
        [a] => a.contiguous()?.apply_op1(operation),
        [a, b] => a.contiguous()?.apply_op2(&b.contiguous()?, operation),
        [a, b, c] => a.contiguous()?.apply_op3(&b.contiguous()?, &c.contiguous()?, operation),
        _ => bail!("{}: candle's operations take one to three inputs", K::NAME),
    }
}

fn extent(layout: &Layout) -> Result<std::ops::Range<usize>> {
    match layout.contiguous_offsets() {
        Some((start, end)) => Ok(start..end),
        None => bail!("a kernel needs contiguous values"),
    }
}

fn values<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    Ok(&storage.as_slice()?[extent(layout)?])
}

/// Lends the values of `tensors` to `work`.
pub(crate) fn read<T>(tensors: &[&Tensor], work: impl FnOnce(&[&[f32]]) -> T) -> Result<T> {
    let tensors = tensors.iter().map(|tensor| tensor.contiguous()).collect::<Result<Vec<_>>>()?;
    let guards: Vec<_> = tensors.iter().map(Tensor::storage_and_layout).collect();
    let slices = guards.iter().map(|(storage, layout)| match &**storage {
        Storage::Cpu(storage) => values(storage, layout),
        _ => bail!("the fused operations run on the CPU only"),
    });
    Ok(work(&slices.collect::<Result<Vec<_>>>()?))
}

/// Lets `work` change the values of `tensor` in place.
pub(crate) fn write(tensor: &Tensor, work: impl FnOnce(&mut [f32]) -> Result<()>) -> Result<()> {
    struct Once<F>(Cell<Option<F>>);

    impl<F: FnOnce(&mut [f32]) -> Result<()>> InplaceOp1 for Once<F> {
        fn name(&self) -> &'static str {
            "write"
        }

        fn cpu_fwd(&self, storage: &mut CpuStorage, layout: &Layout) -> Result<()> {
            match (storage, self.0.take()) {
                (CpuStorage::F32(values), Some(work)) => work(&mut values[extent(layout)?]),
                _ => bail!("only f32 values can be changed in place"),
            }
        }
    }

    tensor.inplace_op1(&Once(Cell::new(Some(work))))
}

struct Operation<K> {
    kernel: K,
    shape: Shape,
}

impl<K: Kernel> Operation<K> {
    fn forward(&self, inputs: &[&[f32]]) -> Result<(CpuStorage, Shape)> {
        Ok((CpuStorage::F32(self.kernel.forward(inputs)), self.shape.clone()))
    }

    fn backward<const N: usize>(
        &self,
        inputs: [&Tensor; N],
        output: &Tensor,
        gradient: &Tensor,
    ) -> Result<[Option<Tensor>; N]> {
        let all = [&inputs[..], &[output, gradient]].concat();
        let gradients = read(&all, |all| self.kernel.backward(&all[..N], all[N], all[N + 1]))?;
        let mut tensors = [const { None }; N];
        for ((tensor, values), input) in tensors.iter_mut().zip(gradients).zip(inputs) {
            *tensor = keep(input, Tensor::from_vec(values, input.shape(), input.device())?);
        }
        Ok(tensors)
    }
}

impl<K: Kernel> CustomOp1 for Operation<K> {
    fn name(&self) -> &'static str {
        K::NAME
    }

    fn cpu_fwd(&self, a: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        self.forward(&[values(a, layout)?])
    }

    fn bwd(&self, a: &Tensor, output: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        self.backward([a], output, gradient).map(|[of_a]| of_a)
    }
}

impl<K: Kernel> CustomOp2 for Operation<K> {
    fn name(&self) -> &'static str {
        K::NAME
    }

    fn cpu_fwd(
        &self,
        a: &CpuStorage,
        in_a: &Layout,
        b: &CpuStorage,
        in_b: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        self.forward(&[values(a, in_a)?, values(b, in_b)?])
    }

    fn bwd(
        &self,
        a: &Tensor,
        b: &Tensor,
        output: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        self.backward([a, b], output, gradient).map(Into::into)
    }
}

impl<K: Kernel> CustomOp3 for Operation<K> {
    fn name(&self) -> &'static str {
        K::NAME
    }

    fn cpu_fwd(
        &self,
        a: &CpuStorage,
        in_a: &Layout,
        b: &CpuStorage,
        in_b: &Layout,
        c: &CpuStorage,
        in_c: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        self.forward(&[values(a, in_a)?, values(b, in_b)?, values(c, in_c)?])
    }

    fn bwd(
        &self,
        a: &Tensor,
        b: &Tensor,
        c: &Tensor,
        output: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        self.backward([a, b, c], output, gradient).map(Into::into)
    }
}
