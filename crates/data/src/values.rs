use numeric::Matrix;

/// Squares of larger values would overflow.
pub(crate) const MAX_VALUE: f64 = 1e150;
/// The most rows and columns of any input.
pub(crate) const MAX_ROWS: usize = 50_000_000;
pub(crate) const MAX_COLUMNS: usize = 1_000_000;

/// Numbers as a file holds them, at its precision. A missing value is NaN.
#[derive(Clone, Debug, PartialEq)]
pub struct Values(pub(crate) Stored);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stored {
    Narrow(Matrix<f32>),
    Wide(Matrix<f64>),
}

impl From<Matrix<f32>> for Values {
    fn from(matrix: Matrix<f32>) -> Self {
        Self(Stored::Narrow(matrix))
    }
}

impl From<Matrix<f64>> for Values {
    fn from(matrix: Matrix<f64>) -> Self {
        Self(Stored::Wide(matrix))
    }
}

impl Values {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        match &self.0 {
            Stored::Narrow(matrix) => matrix.rows(),
            Stored::Wide(matrix) => matrix.rows(),
        }
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        match &self.0 {
            Stored::Narrow(matrix) => matrix.columns(),
            Stored::Wide(matrix) => matrix.columns(),
        }
    }

    /// One value. Panics if there is no such row or column.
    pub fn get(&self, row: usize, column: usize) -> f64 {
        match &self.0 {
            Stored::Narrow(matrix) => matrix.row(row)[column].into(),
            Stored::Wide(matrix) => matrix.row(row)[column],
        }
    }

    pub(crate) fn read_row(&self, row: usize, out: &mut [f64]) {
        match &self.0 {
            Stored::Narrow(matrix) => {
                out.iter_mut().zip(matrix.row(row)).for_each(|(out, &value)| *out = value.into());
            }
            Stored::Wide(matrix) => out.copy_from_slice(matrix.row(row)),
        }
    }

    pub(crate) fn for_each_row(&self, mut visit: impl FnMut(usize, &[f64])) {
        let mut values = vec![0.0; self.columns()];
        for row in 0..self.rows() {
            self.read_row(row, &mut values);
            visit(row, &values);
        }
    }

    /// Each row that has a value for which `test` holds, with the first such column.
    pub(crate) fn find(&self, test: impl Fn(f64) -> bool) -> Vec<(usize, usize)> {
        let mut found = Vec::new();
        self.for_each_row(|row, values| {
            // A fold has no early exit, so it vectorises.
            if values.iter().fold(false, |any, &value| any | test(value)) {
                found.extend(values.iter().position(|&value| test(value)).map(|at| (row, at)));
            }
        });
        found
    }

    /// Keeps the given rows, which must rise, without a second copy of the values.
    pub(crate) fn keep_rows(self, rows: &[usize]) -> Self {
        fn keep<T: Copy>(matrix: Matrix<T>, rows: &[usize]) -> Matrix<T> {
            let columns = matrix.columns();
            let mut values = matrix.into_values();
            for (to, &from) in rows.iter().enumerate().filter(|&(to, &from)| to != from) {
                values.copy_within(from * columns..(from + 1) * columns, to * columns);
            }
            values.truncate(rows.len() * columns);
            Matrix::new(values, rows.len(), columns).expect("whole rows were kept")
        }
        match self.0 {
            Stored::Narrow(matrix) => keep(matrix, rows).into(),
            Stored::Wide(matrix) => keep(matrix, rows).into(),
        }
    }

    pub(crate) fn select_columns(&self, columns: &[usize]) -> Matrix<f64> {
        Matrix::from_fn(self.rows(), columns.len(), |row, column| self.get(row, columns[column]))
    }
}

/// Why so many rows and columns cannot be held, if they cannot.
pub(crate) fn beyond_limits(rows: usize, columns: usize) -> Option<(String, &'static str)> {
    if rows > MAX_ROWS {
        let remedy = "fit a sample of the rows, and apply the model to the rest in parts";
        return Some((format!("it has more than {MAX_ROWS} rows"), remedy));
    }
    let remedy = "check that each sample is a row, or keep fewer columns";
    (columns > MAX_COLUMNS).then(|| (format!("it has more than {MAX_COLUMNS} columns"), remedy))
}

/// Makes room for `more` values, or says that memory has none.
pub(crate) fn reserve<T>(
    values: &mut Vec<T>,
    more: usize,
    path: &std::path::Path,
) -> crate::Result<()> {
    if values.capacity() - values.len() >= more {
        return Ok(());
    }
    // Doubling could ask for far more memory than the file needs.
    values.try_reserve_exact(more.max(values.len() / 8)).map_err(|_| {
        let megabytes =
            values.len().saturating_add(more).saturating_mul(size_of::<T>()) / 1_000_000;
        let problem =
            format!("its values do not fit in memory, where they need {megabytes} MB or more");
        crate::Error::new(path, problem, "use fewer rows or columns, or allow more memory")
    })
}
