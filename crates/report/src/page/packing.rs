//! Long lists of numbers as little-endian bytes in base64, which a browser opens far faster.

use base64::Engine;
use serde_json::{Value, json};

pub(super) fn base64(bytes: &[u8]) -> String {
    base64::prelude::BASE64_STANDARD.encode(bytes)
}

pub(super) fn indices(values: impl IntoIterator<Item = usize>) -> String {
    base64(&Vec::from_iter(values.into_iter().flat_map(|value| (value as u32).to_le_bytes())))
}

pub(super) fn doubles(values: impl IntoIterator<Item = f64>) -> String {
    base64(&Vec::from_iter(values.into_iter().flat_map(f64::to_le_bytes)))
}

/// Values as `f32`, with the offset and the factor that keep them within its range and precision.
pub(super) fn floats(values: impl IntoIterator<Item = f64>) -> Value {
    let values = Vec::from_iter(values);
    let (low, high) =
        values.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &value| {
            (low.min(value), high.max(value))
        });
    let offset = if low.is_finite() && low.abs() > 100.0 * (high - low) { low } else { 0.0 };
    let reach = (high - offset).abs().max((low - offset).abs());
    let factor = if reach.is_normal() && !(1e-20..1e20).contains(&reach) { reach } else { 1.0 };
    let bytes = values.iter().flat_map(|value| (((value - offset) / factor) as f32).to_le_bytes());
    json!({ "offset": offset, "factor": factor, "values": base64(&Vec::from_iter(bytes)) })
}
