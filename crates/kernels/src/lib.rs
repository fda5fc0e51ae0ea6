//! Fused CPU operations on row-major `f32` slices, each with its backward pass.
//!
//! SIMD is chosen at run time. No result depends on the number of threads, and no row's result
//! on the other rows of its batch. `focalis-nn` tests each operation against its composed form.
//! The functions panic on slices of inconsistent sizes; their callers check shapes.

pub mod adamw;
pub mod attention;
mod cpu;
pub mod dropout;
pub mod gelu;
mod int8;
pub mod layer_norm;
pub mod linear;
pub mod lstm;
mod matrix;
pub mod quantise;
pub mod vector;
