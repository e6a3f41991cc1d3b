use super::kernels::Group;
use numeric::{Rows, parallel};

const BLOCK: usize = 1024;

/// Rows padded with zeros to whole groups.
pub(super) struct Vectors {
    groups: Vec<Group>,
    pub(super) width: usize,
}

impl Vectors {
    pub(super) fn zeros(rows: usize, width: usize) -> Self {
        Self { groups: vec![Group::default(); rows * width], width }
    }

    /// Centred and scaled into [−1, 1], which changes no comparison of gains.
    pub(super) fn from_rows(data: &dyn Rows) -> Self {
        let mean = parallel::column_means(data);
        let reach = |row: &[f32]| {
            row.iter()
                .zip(&mean)
                .map(|(&value, mean)| (f64::from(value) - mean).abs())
                .fold(0.0, f64::max)
        };
        let scale =
            1.0 / parallel::map_rows(data, reach).into_iter().fold(f64::MIN_POSITIVE, f64::max);
        let mut vectors = Self::zeros(data.rows(), data.columns().div_ceil(8));
        let width = vectors.width;
        parallel::for_each_chunk(&mut vectors.groups, BLOCK * width, |block, groups| {
            let mut values = vec![0.0; data.columns()];
            for (row, groups) in (block * BLOCK..).zip(groups.chunks_mut(width)) {
                data.read_row(row, &mut values);
                let padded = groups.iter_mut().flat_map(|group| &mut group.0);
                padded.zip(values.iter().zip(&mean)).for_each(|(out, (&value, mean))| {
                    *out = ((f64::from(value) - mean) * scale) as f32
                });
            }
        });
        vectors
    }

    pub(super) fn select(&self, rows: &[usize]) -> Self {
        let mut groups = Vec::with_capacity(rows.len() * self.width);
        rows.iter().for_each(|&row| groups.extend_from_slice(self.row(row)));
        Self { groups, width: self.width }
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &[Group] {
        &self.groups[row * self.width..][..self.width]
    }

    #[inline(always)]
    pub(super) fn row_mut(&mut self, row: usize) -> &mut [Group] {
        &mut self.groups[row * self.width..][..self.width]
    }

    #[inline(always)]
    pub(super) fn swap(&mut self, a: usize, b: usize) {
        for group in 0..self.width {
            self.groups.swap(a * self.width + group, b * self.width + group);
        }
    }
}
