//! Long lists as deflated bytes in base64, each of which a browser opens only when it needs it.

use std::io::{self, Write};

use base64::Engine;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use numeric::Observer;
use serde_json::{Value, json};

pub(super) fn base64(bytes: &[u8]) -> String {
    base64::prelude::BASE64_STANDARD.encode(bytes)
}

/// Each list is known by its number. Numbers are little-endian.
#[derive(Default)]
pub(super) struct Blobs(Vec<Vec<u8>>);

impl Blobs {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    fn add(&mut self, bytes: Vec<u8>) -> usize {
        self.0.push(bytes);
        self.0.len() - 1
    }

    pub(super) fn indices(&mut self, values: impl IntoIterator<Item = usize>) -> usize {
        self.add(values.into_iter().flat_map(|value| (value as u32).to_le_bytes()).collect())
    }

    pub(super) fn doubles(&mut self, values: impl IntoIterator<Item = f64>) -> usize {
        self.add(values.into_iter().flat_map(f64::to_le_bytes).collect())
    }

    /// Values as `f32`, with the offset and the factor that keep them within its range and precision.
    pub(super) fn floats(&mut self, values: impl IntoIterator<Item = f64>) -> Value {
        let values = Vec::from_iter(values);
        let (low, high) =
            values.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &value| {
                (low.min(value), high.max(value))
            });
        let offset = if low.is_finite() && low.abs() > 100.0 * (high - low) { low } else { 0.0 };
        let reach = (high - offset).abs().max((low - offset).abs());
        let factor = if reach.is_normal() && !(1e-20..1e20).contains(&reach) { reach } else { 1.0 };
        let bytes =
            values.iter().flat_map(|value| (((value - offset) / factor) as f32).to_le_bytes());
        json!({ "offset": offset, "factor": factor, "blob": self.add(bytes.collect()) })
    }

    /// UTF-8, with a zero after each text.
    pub(super) fn texts(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
        let mut bytes = Vec::new();
        for cell in cells {
            bytes.extend(cell.as_ref().bytes().map(|byte| if byte == 0 { b' ' } else { byte }));
            bytes.push(0);
        }
        self.add(bytes)
    }

    pub(super) fn deflate(&mut self, observer: &dyn Observer) -> numeric::Result<()> {
        numeric::parallel::for_each_chunk(&mut self.0, 1, |_, blobs| {
            let mut packed = DeflateEncoder::new(Vec::new(), Compression::new(2));
            let mut chunks = blobs[0].chunks(1 << 20).take_while(|_| !observer.is_cancelled());
            let written = chunks.try_for_each(|chunk| packed.write_all(chunk));
            blobs[0] = written.and_then(|()| packed.finish()).expect("memory takes any bytes");
        });
        observer.check()
    }

    /// Writes some as elements of the page.
    pub(super) fn write(
        &self,
        numbers: std::ops::Range<usize>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        for number in numbers {
            write!(out, r#"<script id="blob-{number}" type="application/octet-stream">"#)?;
            self.0[number]
                .chunks(3 << 18)
                .try_for_each(|chunk| out.write_all(base64(chunk).as_bytes()))?;
            writeln!(out, "</script>")?;
        }
        Ok(())
    }
}
