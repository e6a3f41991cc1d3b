//! The lists and matrices of an HDF5 file, with errors that name them.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use hdf5_pure::{AttrValue, DType, Dataset, File, ReadSeekSource};
use numeric::{Observer, SparseMatrix, Values};

use crate::error::quoted;
use crate::guarded::guarded;
use crate::sparse::limits::check;
use crate::{Error, Result, beyond_limits, memory, shortest};

const WHAT: &str = "an HDF5 file";
/// Values that one thread unpacks at a time.
const BLOCK: usize = 1 << 17;

/// Reads so many rows from one on.
type ReadRows<T> = fn(&Dataset, u64, u64) -> Result<Vec<T>, hdf5_pure::Error>;

pub(super) struct Hdf5<'a> {
    file: File,
    pub(super) path: &'a Path,
    observer: &'a dyn Observer,
}

impl<'a> Hdf5<'a> {
    pub(super) fn open(
        file: std::fs::File,
        path: &'a Path,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let source = guarded(path, WHAT, || ReadSeekSource::new(file))?;
        Ok(Self { file: guarded(path, WHAT, || File::from_source(source))?, path, observer })
    }

    pub(super) fn damaged(&self, name: &str, cause: impl Display) -> Error {
        Error::damaged(self.path, WHAT, format_args!("in {}, {cause}", quoted(name)))
    }

    fn get<T>(&self, name: &str, read: impl FnOnce() -> Result<T, hdf5_pure::Error>) -> Result<T> {
        guarded(self.path, WHAT, || read().map_err(|cause| format!("in {}, {cause}", quoted(name))))
    }

    pub(super) fn is_group(&self, name: &str) -> bool {
        self.get(name, || self.file.group(name)).is_ok()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.is_group(name) || self.get(name, || self.file.dataset(name)).is_ok()
    }

    /// The groups and arrays in a group, in the order of their names; none if it is not there.
    pub(super) fn members(&self, name: &str) -> Result<Vec<String>> {
        if !name.is_empty() && !self.is_group(name) {
            return Ok(Vec::new());
        }
        let mut all = self.get(name, || {
            let group = if name.is_empty() { self.file.root() } else { self.file.group(name)? };
            Ok([group.groups()?, group.datasets()?].concat())
        })?;
        all.sort_unstable();
        Ok(all)
    }

    pub(super) fn attribute(&self, group: &str, name: &str) -> Result<Option<AttrValue>> {
        self.get(group, || Ok(self.file.group(group)?.attrs()?.remove(name)))
    }

    /// An array with so many axes, and its shape.
    fn array<const AXES: usize>(&self, name: &str) -> Result<(Dataset, [usize; AXES], DType)> {
        let array = self.get(name, || self.file.dataset(name))?;
        let (shape, kind) = self.get(name, || Ok((array.shape()?, array.dtype()?)))?;
        let sizes = <[u64; AXES]>::try_from(&shape[..]).map_err(|_| {
            let problem = format!("{} has the shape {shape:?}", quoted(name));
            Error::new(self.path, problem, "save it as a list, or as rows of numbers")
        })?;
        Ok((array, sizes.map(|size| size as usize), kind))
    }

    /// Some rows of an array, on all cores.
    fn rows<T: Copy + Default + Send>(
        &self,
        (name, array): (&str, &Dataset),
        (rows, width): (Range<usize>, usize),
        read: ReadRows<T>,
    ) -> Result<numeric::Matrix<T>> {
        memory::require(rows.len().saturating_mul(width * size_of::<T>()), self.path)?;
        // A chunk is unpacked whole, so no two blocks may share one.
        let chunk = self.get(name, || array.chunk_shape())?.and_then(|own| own.first().copied());
        let (block, fault) = ((BLOCK / width).max(1), OnceLock::new());
        let block = block.next_multiple_of(chunk.unwrap_or(1).clamp(1, 1 << 31) as usize);
        let all = self.observer.fill_rows((rows.len(), width), block, |block, out| {
            let first = (rows.start + block.start) as u64;
            match self.get(name, || read(array, first, block.len() as u64)) {
                Ok(values) if values.len() == out.len() => out.copy_from_slice(&values),
                Ok(_) => drop(fault.set(self.damaged(name, "values are lacking"))),
                Err(error) => drop(fault.set(error)),
            }
        });
        let all = all.map_err(|error| Error::of_method(self.path, &error))?;
        fault.into_inner().map_or(Ok(all), Err)
    }

    pub(super) fn list<T: Copy + Default + Send>(
        &self,
        name: &str,
        read: ReadRows<T>,
    ) -> Result<Vec<T>> {
        let (array, [length], _) = self.array(name)?;
        Ok(self.rows((name, &array), (0..length, 1), read)?.into_values())
    }

    /// A list as it would be printed, and whether it holds texts.
    pub(super) fn texts(&self, name: &str) -> Result<(Vec<String>, bool)> {
        fn print<T>(values: Vec<T>, print: impl Fn(T) -> String) -> (Vec<String>, bool) {
            (values.into_iter().map(print).collect(), false)
        }
        let (array, [length], kind) = self.array(name)?;
        memory::require(length.saturating_mul(64), self.path)?;
        let float = |value: f64| if value.is_nan() { String::new() } else { shortest(value) };
        Ok(match kind {
            DType::String | DType::VariableLengthString => {
                (self.get(name, || array.read_string())?, true)
            }
            DType::Enum(_) => {
                print(self.list(name, Dataset::read_i8_rows)?, |own| (own != 0).to_string())
            }
            DType::I64 => print(self.list(name, Dataset::read_i64_rows)?, |own| own.to_string()),
            DType::U64 => print(self.list(name, Dataset::read_u64_rows)?, |own| own.to_string()),
            // Widened as it is, 0.1 would have 17 digits.
            DType::F32 => print(self.list(name, Dataset::read_f32_rows)?, |own| {
                float(own.to_string().parse().unwrap_or(f64::NAN))
            }),
            _ => print(self.list(name, Dataset::read_f64_rows)?, float),
        })
    }

    /// The `data`, `indices` and `indptr` of a group.
    pub(super) fn sparse(
        &self,
        group: &str,
        shape: [usize; 2],
        by_rows: bool,
    ) -> Result<SparseMatrix> {
        let [data, indices, starts] =
            ["data", "indices", "indptr"].map(|own| format!("{group}/{own}"));
        check(shape, self.array::<1>(&data)?.1[0], if by_rows { 8 } else { 12 }, self.path)?;
        let starts = self.list(&starts, Dataset::read_u64_rows)?;
        let starts = Vec::from_iter(starts.into_iter().map(|own| own as usize));
        if starts.len() != shape[usize::from(!by_rows)] + 1 {
            return Err(
                self.damaged(group, format_args!("indptr does not fit the shape {shape:?}"))
            );
        }
        let indices = self.list(&indices, Dataset::read_u32_rows)?;
        let values = self.list(&data, Dataset::read_f32_rows)?;
        match by_rows {
            true => SparseMatrix::new(shape[1], starts, indices, values),
            false => SparseMatrix::from_columns(shape[0], &starts, indices, values),
        }
        .map_err(|cause| self.damaged(group, cause))
    }

    /// A matrix. If it is large and its first rows are mostly zeros, only its entries are ever held.
    pub(super) fn dense(&self, name: &str) -> Result<Values> {
        let (array, [rows, columns], kind) = self.array(name)?;
        let empty = (rows == 0 || columns == 0)
            .then(|| (format!("{} is empty", quoted(name)), "check `array`"));
        if let Some((problem, remedy)) = empty.or_else(|| beyond_limits(rows, columns)) {
            return Err(Error::new(self.path, problem, remedy));
        }
        let narrow = |rows| self.rows((name, &array), (rows, columns), Dataset::read_f32_rows);
        let (step, zeros) =
            (256 * BLOCK / columns, |own: &[f32]| own.iter().filter(|&&own| own == 0.0).count());
        if rows <= step || 3 * zeros(narrow(0..step / 16)?.values()) < 2 * step / 16 * columns {
            return Ok(match kind {
                DType::F64 => {
                    self.rows((name, &array), (0..rows, columns), Dataset::read_f64_rows)?.into()
                }
                _ => narrow(0..rows)?.into(),
            });
        }
        let (mut starts, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
        for first in (0..rows).step_by(step) {
            for row in narrow(first..rows.min(first + step))?.iter_rows() {
                memory::reserve(&mut indices, columns, self.path)?;
                memory::reserve(&mut values, columns, self.path)?;
                for (column, &value) in (0..).zip(row).filter(|own| *own.1 != 0.0) {
                    indices.push(column);
                    values.push(value);
                }
                starts.push(values.len());
            }
        }
        let matrix = SparseMatrix::new(columns, starts, indices, values);
        Ok(matrix.map_err(|cause| self.damaged(name, cause))?.into())
    }
}
