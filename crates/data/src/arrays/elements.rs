//! An array's elements, from their bytes.

use super::header::{Header, Kind};

/// The fewest digits that read back as the same `f16`, or whatever `round` rounds to.
pub(crate) fn few_digits(value: f32, round: fn(f32) -> f32) -> f32 {
    let shortened = (0..5).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
    shortened.into_iter().find(|&short| round(short) == value).unwrap_or(value)
}

impl Header {
    /// Whether `f32` holds every value exactly.
    pub(super) fn is_narrow(&self) -> bool {
        self.bytes <= 2 || (self.kind, self.bytes) == (Kind::Float, 4)
    }

    /// Overwrites `values` with the numbers in a chunk.
    pub(crate) fn decode<'a, T>(
        &self,
        chunk: &[u8],
        convert: impl Fn(f64) -> T,
        values: &'a mut Vec<T>,
    ) -> &'a [T] {
        values.clear();
        match self.bytes {
            1 => self.decode_sized::<1, T>(chunk, convert, values),
            2 => self.decode_sized::<2, T>(chunk, convert, values),
            4 => self.decode_sized::<4, T>(chunk, convert, values),
            _ => self.decode_sized::<8, T>(chunk, convert, values),
        }
        values
    }

    /// Each kind has a loop of its own, since a choice inside the loop keeps it from vectorising.
    fn decode_sized<const BYTES: usize, T>(
        &self,
        chunk: &[u8],
        convert: impl Fn(f64) -> T,
        values: &mut Vec<T>,
    ) {
        let (big_endian, spare) = (self.big_endian, 64 - 8 * BYTES as u32);
        let words = chunk.as_chunks::<BYTES>().0.iter().map(|bytes| {
            let mut word = [0; 8];
            word[..BYTES].copy_from_slice(bytes);
            if big_endian { u64::from_be_bytes(word) >> spare } else { u64::from_le_bytes(word) }
        });
        match (self.kind, BYTES) {
            (Kind::Bool, _) => values.extend(words.map(|bits| f64::from(bits != 0)).map(convert)),
            (Kind::Unsigned | Kind::Text(_), _) => {
                values.extend(words.map(|bits| bits as f64).map(convert))
            }
            (Kind::Pixel, _) => {
                values.extend(words.map(|bits| f64::from(bits as f32 / 255.0)).map(convert))
            }
            (Kind::Signed, _) => values
                .extend(words.map(|bits| ((bits << spare) as i64 >> spare) as f64).map(convert)),
            (Kind::Brain, _) => values
                .extend(words.map(|bits| f32::from_bits((bits as u32) << 16).into()).map(convert)),
            (Kind::Float, 2) => values
                .extend(words.map(|bits| half::f16::from_bits(bits as u16).to_f64()).map(convert)),
            (Kind::Float, 4) => {
                values.extend(words.map(|bits| f32::from_bits(bits as u32).into()).map(convert))
            }
            (Kind::Float, _) => values.extend(words.map(f64::from_bits).map(convert)),
        }
    }

    fn bits(&self, bytes: &[u8]) -> u64 {
        let add = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        if self.big_endian { bytes.iter().fold(0, add) } else { bytes.iter().rfold(0, add) }
    }

    /// One element as text: a whole number exactly, and a float with the digits of its own type.
    pub(crate) fn text(&self, element: &[u8]) -> String {
        let number = || self.decode(element, |value| value, &mut Vec::new())[0];
        let unpadded = |text: &str| text.trim_end_matches('\0').to_owned();
        match (self.kind, self.bytes) {
            (Kind::Text(1), _) => unpadded(&String::from_utf8_lossy(element)),
            (Kind::Text(width), _) => {
                let letter = |code| {
                    char::from_u32(self.bits(code) as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
                };
                unpadded(&String::from_iter(element.chunks(width).map(letter)))
            }
            (Kind::Unsigned, 8) => self.bits(element).to_string(),
            (Kind::Signed, 8) => (self.bits(element) as i64).to_string(),
            _ if number().is_nan() => String::new(),
            (Kind::Brain, _) => {
                few_digits(number() as f32, |value| half::bf16::from_f32(value).into()).to_string()
            }
            (Kind::Float, 2) => {
                few_digits(number() as f32, |value| half::f16::from_f32(value).into()).to_string()
            }
            (Kind::Float, 4) => (number() as f32).to_string(),
            _ => number().to_string(),
        }
    }
}
