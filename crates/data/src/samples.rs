use std::collections::BTreeSet;

use numeric::Matrix;
use sha2::{Digest, Sha256};

/// Rows of numbers, with what is known about them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Samples {
    /// One row for each sample.
    pub values: Matrix,
    /// Known classes, for scoring and colouring.
    pub labels: Option<Labels>,
    /// Width and height, if each row is a grey image stored line by line.
    pub image_size: Option<[usize; 2]>,
}

/// A class for each row.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labels {
    /// The distinct labels, shortest first and then alphabetically, so that whole numbers rise.
    pub names: Vec<String>,
    /// Each row's index into `names`.
    pub classes: Vec<usize>,
}

impl Labels {
    /// Numbers the distinct texts.
    pub fn from_texts(texts: impl IntoIterator<Item = impl ToString>) -> Self {
        let texts: Vec<String> =
            texts.into_iter().map(|text| crate::key::key(&text.to_string()).into_owned()).collect();
        let distinct: BTreeSet<(usize, &String)> =
            texts.iter().map(|text| (text.len(), text)).collect();
        let sorted = Vec::from_iter(distinct);
        let class = |text: &String| sorted.partition_point(|&other| other < (text.len(), text));
        Self {
            classes: texts.iter().map(class).collect(),
            names: sorted.iter().map(|&(_, name)| name.clone()).collect(),
        }
    }
}

impl Samples {
    /// Rows with no labels.
    pub fn new(values: Matrix) -> Self {
        Self { values, labels: None, image_size: None }
    }

    /// Keeps the first `rows` rows.
    pub fn truncate(&mut self, rows: usize) {
        if rows < self.values.rows() {
            self.values = self.values.select_rows(&Vec::from_iter(0..rows));
            self.labels.iter_mut().for_each(|labels| labels.classes.truncate(rows));
        }
    }

    /// Puts each row's class in front of its values, as `columns` ones in a place of the class's
    /// own. This makes any method supervised. On images the mark is a white bar in a band above
    /// the picture. Returns `None` without labels.
    pub fn with_class_marks(&self, columns: usize) -> Option<Self> {
        let labels = self.labels.as_ref()?;
        let width = self.image_size.map_or(1, |[width, _]| width);
        let height = (columns * labels.names.len()).div_ceil(width);
        let band = width * height;
        let values =
            Matrix::from_fn(self.values.rows(), band + self.values.columns(), |row, column| {
                match column.checked_sub(band) {
                    Some(column) => self.values.row(row)[column],
                    // Counting down the band's columns makes each mark an upright bar.
                    None => f32::from(
                        (column % width * height + column / width) / columns == labels.classes[row],
                    ),
                }
            });
        let image_size = self.image_size.map(|[width, old_height]| [width, old_height + height]);
        Some(Self { values, labels: self.labels.clone(), image_size })
    }

    /// The SHA-256, in hex, of the values as little-endian `f32`, then the classes as `u64`.
    pub fn checksum(&self) -> String {
        let mut hash = Sha256::new();
        for row in self.values.iter_rows() {
            hash.update(row.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>());
        }
        for &class in self.labels.iter().flat_map(|labels| &labels.classes) {
            hash.update((class as u64).to_le_bytes());
        }
        hex::encode(hash.finalize())
    }
}
