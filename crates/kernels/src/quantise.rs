//! Symmetric int8 with one scale a row.

/// The values as int8, and each row's scale.
pub fn to_int8(values: &[f32], width: usize) -> (Vec<i8>, Vec<f32>) {
    let mut levels = Vec::with_capacity(values.len());
    let mut scales = Vec::with_capacity(values.len() / width);
    for row in values.chunks_exact(width) {
        let largest = row.iter().fold(0.0_f32, |largest, value| largest.max(value.abs()));
        let scale = if largest > 0.0 { largest / f32::from(i8::MAX) } else { 1.0 };
        levels.extend(row.iter().map(|value| (value / scale).round() as i8));
        scales.push(scale);
    }
    (levels, scales)
}

/// Undoes [`to_int8`], given the int8 values as the bytes that a file holds.
pub fn from_int8(levels: &[u8], scales: &[f32], width: usize) -> Vec<f32> {
    let mut values = Vec::with_capacity(levels.len());
    for (row, scale) in levels.chunks_exact(width).zip(scales) {
        values.extend(row.iter().map(|level| f32::from(level.cast_signed()) * scale));
    }
    values
}
