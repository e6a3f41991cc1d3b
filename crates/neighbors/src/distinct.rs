//! Rows without their copies, in an order that depends on their values alone.

use numeric::{Observer, Result, Rows};

/// The different rows of some data. Any start of the list is a random sample of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Distinct {
    /// The first copy of each.
    pub rows: Vec<usize>,
    /// How often each occurs.
    pub copies: Vec<usize>,
    /// For each row of the data, its place in `rows`.
    pub places: Vec<usize>,
}

impl Distinct {
    /// Rows count as copies if their 64-bit hashes agree. Among a million rows, two different
    /// ones do so once in thirty million data sets.
    pub fn of(data: &dyn Rows, observer: &dyn Observer) -> Result<Self> {
        let hashes = match data.rows() > 0 && data.entries_of(0).is_some() {
            true => numeric::parallel::map_entries(data, hash_of_entries),
            false => observer.map_rows(data, hash)?,
        };
        let mut hashed = Vec::from_iter(hashes.into_iter().zip(0..));
        hashed.sort_unstable();
        let mut distinct = Self { rows: vec![], copies: vec![], places: vec![0; data.rows()] };
        for same in hashed.chunk_by(|a, b| a.0 == b.0) {
            same.iter().for_each(|&(_, row)| distinct.places[row] = distinct.rows.len());
            distinct.rows.push(same[0].1);
            distinct.copies.push(same.len());
        }
        Ok(distinct)
    }
}

fn hash_of_entries(columns: &[u32], values: &[f32]) -> u64 {
    let entries = columns.iter().zip(values).filter(|entry| *entry.1 != 0.0);
    // No input has more columns than an `f32` can count.
    hash(&Vec::from_iter(entries.flat_map(|(&column, &value)| [column as f32 + 1.0, value])))
}

/// The same on every platform and in every release, which the standard library's is not.
pub fn hash(row: &[f32]) -> u64 {
    let mix = |state: u64, word: u64| {
        let product = u128::from(state ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    // Four chains run side by side. Adding 0 turns −0 into 0.
    let mut states = [1, 2, 3, 4].map(|chain| mix(0x2545_f491_4f6c_dd1d, chain));
    let bits = |value: f32| u64::from((value + 0.0).to_bits());
    let (groups, rest) = row.as_chunks::<8>();
    for group in groups {
        for (state, &[low, high]) in states.iter_mut().zip(group.as_chunks().0) {
            *state = mix(*state, bits(high) << 32 | bits(low));
        }
    }
    states[0] = rest.iter().map(|&value| bits(value)).fold(states[0], mix);
    states.into_iter().fold(0, mix)
}

#[cfg(test)]
mod tests {
    use numeric::{Matrix, Rng, Unobserved};

    use super::*;

    #[test]
    fn copies_are_counted_and_the_order_of_rows_is_forgotten() {
        // Every pattern of twelve bits, of which the first thousand occur twice.
        let bit = |row: usize, column: usize| ((row % 4096) >> column & 1) as f32;
        let data = Matrix::from_fn(5096, 12, bit);
        let mut order = Vec::from_iter(0..5096);
        Rng::new(1).shuffle(&mut order);
        let shuffled =
            data.select_rows(&order).map(|value| if value == 0.0 { -0.0 } else { value });
        let [first, second] =
            [&data, &shuffled].map(|data| Distinct::of(data, &Unobserved).unwrap());
        assert_eq!(data.select_rows(&first.rows), shuffled.select_rows(&second.rows));
        assert_eq!((first.rows.len(), &first.copies), (4096, &second.copies));
        for (row, &place) in first.places.iter().enumerate() {
            let expected = (row % 4096, 1 + usize::from(row % 4096 < 1000));
            assert_eq!((first.rows[place], first.copies[place]), expected);
        }
    }
}
