//! Binary arrays: a header in one of two formats, and then plain numbers.

mod header;
mod idx;
mod npy;

use std::io::Read;
use std::path::Path;

use numeric::Matrix;

use self::header::{Header, Kind};
use crate::bytes::Bytes;
use crate::limits::beyond_limits;
use crate::memory::{self, reserve};
use crate::{Error, Result, Source, Values};

/// Shorter axes are more likely to be a few series than a picture.
const MIN_PICTURE_SIDE: usize = 8;

pub(crate) struct Array {
    pub(crate) shape: Vec<usize>,
    /// The first axis by all others.
    pub(crate) values: Values,
}

pub(crate) enum Found {
    Numbers(Array),
    Texts(Vec<String>),
}

/// The array in a stream, or `None` if it is in neither format.
pub(crate) fn read(bytes: &mut Bytes<'_>, path: &Path) -> Result<Option<Found>> {
    let Bytes { start, all: bytes, length } = bytes;
    let header = match start[..] {
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => npy::header(bytes, path)?,
        [0, 0, 8..=14, 1..=32, ..] => idx::header(bytes, path)?,
        _ => return Ok(None),
    };
    let shape = &header.shape;
    let Some((&rows, rest)) = shape.split_first().filter(|_| !shape.contains(&0)) else {
        let problem = format!("its shape is {shape:?}, which has no rows of values");
        return Err(Error::new(path, problem, "save an array with a row for each sample"));
    };
    let columns = rest.iter().fold(1, |product: usize, &size| product.saturating_mul(size));
    if let Some((problem, remedy)) = beyond_limits(rows, columns) {
        return Err(Error::new(
            path,
            format!("by its header's shape {shape:?}, {problem}"),
            remedy,
        ));
    }
    // A file that is cut short is told so, however much its header promises.
    if length.is_none_or(|length| length / header.bytes as u64 >= (rows * columns) as u64) {
        let needed = (rows * columns).saturating_mul(header.bytes_in_memory());
        memory::require(needed, path).map_err(|mut error| {
            error.problem = format!("by its header's shape {shape:?}, {}", error.problem);
            error
        })?;
    }
    if let Kind::Text(width) = header.kind {
        return header.texts(bytes, path, width).map(|texts| Some(Found::Texts(texts)));
    }
    let values = match header.is_narrow() {
        true => header.matrix(bytes, path, [rows, columns], |value| value as f32)?.into(),
        false => header.matrix(bytes, path, [rows, columns], |value| value)?.into(),
    };
    Ok(Some(Found::Numbers(Array { shape: header.shape, values })))
}

impl Header {
    /// Whether `f32` holds every value exactly.
    fn is_narrow(&self) -> bool {
        self.bytes <= 2 || (self.kind, self.bytes) == (Kind::Float, 4)
    }

    /// The most that one value takes until it is prepared.
    fn bytes_in_memory(&self) -> usize {
        if let Kind::Text(width) = self.kind {
            return 5 * self.bytes / width + 56;
        }
        let (read, narrowed) = if self.is_narrow() { (4, 0) } else { (8, 4) };
        let as_picture = usize::from(self.shape.len() > 2);
        read + narrowed.max(if self.fortran_order { read } else { 0 }) + as_picture
    }

    /// Each kind has a loop of its own, since a choice inside the loop keeps it from vectorising.
    fn decode<const BYTES: usize, T>(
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
            (Kind::Float, 2) => values
                .extend(words.map(|bits| half::f16::from_bits(bits as u16).to_f64()).map(convert)),
            (Kind::Float, 4) => {
                values.extend(words.map(|bits| f32::from_bits(bits as u32).into()).map(convert))
            }
            (Kind::Float, _) => values.extend(words.map(f64::from_bits).map(convert)),
        }
    }

    fn texts(&self, bytes: &mut dyn Read, path: &Path, width: usize) -> Result<Vec<String>> {
        if self.shape.len() != 1 {
            return Err(Error::new(path, "it is a table of texts", "save it as CSV"));
        }
        let (rows, length) = (self.shape[0], self.bytes / width);
        let codes = Self { shape: vec![rows, length], bytes: width, fortran_order: false, ..*self };
        let text = |codes: &[u32]| match width {
            1 => String::from_utf8_lossy(&Vec::from_iter(codes.iter().map(|&code| code as u8)))
                .into_owned(),
            _ => codes
                .iter()
                .map(|&code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
                .collect(),
        };
        let codes = codes.matrix(bytes, path, [rows, length], |code| code as u32)?;
        Ok(codes.iter_rows().map(|codes| text(codes).trim_end_matches('\0').to_owned()).collect())
    }

    /// Memory grows with what has come, since a header may promise anything.
    fn matrix<T: Copy>(
        &self,
        bytes: &mut dyn Read,
        path: &Path,
        [rows, columns]: [usize; 2],
        convert: impl Fn(f64) -> T + Copy,
    ) -> Result<Matrix<T>> {
        let (mut values, mut chunk, mut found) = (Vec::new(), Vec::new(), 0);
        let promised = rows * columns * self.bytes;
        while found <= promised {
            chunk.clear();
            match bytes
                .take(1 << 20)
                .read_to_end(&mut chunk)
                .map_err(|error| Error::io(path, error))?
            {
                0 => break,
                length => found += length,
            }
            reserve(&mut values, chunk.len() / self.bytes, path)?;
            match self.bytes {
                1 => self.decode::<1, T>(&chunk, convert, &mut values),
                2 => self.decode::<2, T>(&chunk, convert, &mut values),
                4 => self.decode::<4, T>(&chunk, convert, &mut values),
                _ => self.decode::<8, T>(&chunk, convert, &mut values),
            }
        }
        if found != promised {
            let (actual, remedy) = match found < promised {
                true => (format!("only {found}"), "the file is cut short, so get it again"),
                false => ("more".to_owned(), "save a single array to the file"),
            };
            let shape = &self.shape;
            let problem = format!(
                "its header's shape {shape:?} promises {promised} bytes, but {actual} follow"
            );
            return Err(Error::new(path, problem, remedy));
        }
        values.shrink_to_fit();
        if !self.fortran_order {
            return Ok(Matrix::new(values, rows, columns).expect("the count was checked"));
        }
        let offset = |mut column: usize| {
            let axes = self.shape[1..].iter().rev();
            axes.fold(0, |offset, size| {
                let index = column % size;
                column /= size;
                offset * size + index
            })
        };
        let starts: Vec<usize> = (0..columns).map(|column| offset(column) * rows).collect();
        Ok(Matrix::from_fn(rows, columns, |row, column| values[starts[column] + row]))
    }
}

impl Array {
    pub(crate) fn into_source(self, path: &Path) -> Source {
        let mut source = Source::new(path, self.values);
        let large = |[width, height]: [usize; 2]| width.min(height) >= MIN_PICTURE_SIDE;
        match self.shape[1..] {
            [height, width] | [1, height, width] if large([width, height]) => {
                source.show_pixels(Some(([width, height], 1)));
            }
            [height, width, channels @ (1 | 3)] if large([width, height]) => {
                source.show_pixels(Some(([width, height], channels)));
            }
            [3, height, width] if large([width, height]) => {
                source.show_pixels(Some(([width, height], 3)));
                source.pictures.iter_mut().for_each(crate::Pictures::interleave_planes);
            }
            _ => {}
        }
        source
    }
}
