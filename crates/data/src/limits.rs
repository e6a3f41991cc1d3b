//! The largest input that is read.

/// Squares of larger values would overflow.
pub(crate) const MAX_VALUE: f64 = 1e150;
/// The most rows and columns of any input.
pub(crate) const MAX_ROWS: usize = 50_000_000;
pub(crate) const MAX_COLUMNS: usize = 1_000_000;

/// A part of an input ends with so many rows, values or bytes of text.
pub(crate) const PART_ROWS: usize = 200_000;
pub(crate) const PART_VALUES: usize = 32_000_000;
pub(crate) const PART_TEXT_BYTES: usize = 128_000_000;

/// Why so many rows and columns cannot be held, if they cannot.
pub fn beyond_limits(rows: usize, columns: usize) -> Option<(String, &'static str)> {
    if rows > MAX_ROWS {
        let remedy = "fit a sample of the rows, and apply the model to the rest in parts";
        return Some((format!("it has more than {MAX_ROWS} rows"), remedy));
    }
    let remedy = "check that each sample is a row, or keep fewer columns";
    (columns > MAX_COLUMNS).then(|| (format!("it has more than {MAX_COLUMNS} columns"), remedy))
}

/// Whether so many rows of so many values are more than one part.
pub fn is_read_in_parts(rows: usize, columns: usize) -> bool {
    rows > PART_ROWS || rows * columns > PART_VALUES
}
