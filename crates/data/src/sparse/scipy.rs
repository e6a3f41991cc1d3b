//! What `scipy.sparse.save_npz` writes.

use std::path::Path;

use numeric::{Observer, SparseMatrix};

use super::limits::{RESCALE, check, narrowed};
use crate::archives::{Archive, Zip, in_array};
use crate::arrays::Kind;
use crate::error::quoted;
use crate::memory::reserve;
use crate::sink::Sink;
use crate::{Error, Result};

const WHAT: &str = "a sparse matrix of SciPy";

pub(crate) fn is_matrix(zip: &Zip) -> bool {
    let names = zip.names();
    ["format", "shape", "data"].iter().all(|part| names.iter().any(|name| name == part))
}

struct Parts<'a> {
    zip: &'a mut Zip,
    path: &'a Path,
    observer: &'a dyn Observer,
}

impl Parts<'_> {
    /// An array of exactly `count` numbers.
    fn numbers<T>(
        &mut self,
        name: &str,
        count: usize,
        convert: impl Fn(f64) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (path, mut values, mut wide) = (self.path, Vec::new(), Vec::new());
        let (header, mut bytes) = self.zip.open(name, path).map_err(in_array(name))?;
        if header.count() != count || matches!(header.kind, Kind::Text(_)) {
            return Err(Error::damaged(
                path,
                WHAT,
                format!("{name} does not hold {count} numbers"),
            ));
        }
        let mut body = header.body(&mut bytes, path);
        body.each(count, |chunk| {
            self.observer.check().map_err(|error| Error::of_method(path, &error))?;
            reserve(&mut values, chunk.len() / header.bytes, path)?;
            header
                .decode(chunk, |value| value, &mut wide)
                .iter()
                .try_for_each(|&value| convert(value).map(|value| values.push(value)))
        })?;
        values.shrink_to_fit();
        body.end().map(|()| values)
    }

    fn indices<T: TryFrom<i64>>(&mut self, name: &str, count: usize) -> Result<Vec<T>> {
        let path = self.path;
        self.numbers(name, count, |value| {
            T::try_from(value as i64)
                .map_err(|_| Error::damaged(path, WHAT, format!("{name} holds {value}")))
        })
    }

    fn format(&mut self) -> Result<String> {
        let ((header, mut bytes), mut format) =
            (self.zip.open("format", self.path)?, String::new());
        header.body(&mut bytes, self.path).each(1, |element| {
            format = header.text(element);
            Ok(())
        })?;
        Ok(format)
    }
}

pub(crate) fn read(zip: &mut Zip, path: &Path, sink: &mut Sink<'_>) -> Result<()> {
    let mut parts = Parts { zip, path, observer: sink.observer };
    let (format, shape) = (parts.format()?, parts.indices::<usize>("shape", 2)?);
    if !["csr", "csc", "coo"].contains(&format.as_str()) {
        return Err(Error::new(
            path,
            format!("its sparse format is {}", quoted(&format)),
            "save it after .tocsr()",
        ));
    }
    let ([rows, columns], entries) =
        ([shape[0], shape[1]], parts.zip.open("data", path)?.0.count());
    check([rows, columns], entries, if format == "csr" { 8 } else { 12 }, path)?;
    let values = parts.numbers("data", entries, |value| {
        narrowed(value).map_err(|problem| Error::new(path, problem, RESCALE))
    })?;
    let matrix = match format.as_str() {
        "csr" => SparseMatrix::new(
            columns,
            parts.indices("indptr", rows + 1)?,
            parts.indices("indices", entries)?,
            values,
        ),
        "coo" => SparseMatrix::from_entries(
            [rows, columns],
            parts.indices("row", entries)?,
            parts.indices("col", entries)?,
            values,
        ),
        _ => SparseMatrix::from_columns(
            rows,
            &parts.indices("indptr", columns + 1)?,
            parts.indices("indices", entries)?,
            values,
        ),
    };
    sink.push_sparse(matrix.map_err(|error| Error::damaged(path, WHAT, error))?)
}
