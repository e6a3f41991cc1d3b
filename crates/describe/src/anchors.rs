//! Where a name stands on a map.

use numeric::Rng;

const SAMPLE: usize = 64;

/// The place of one of these rows, amid the half of them that lie closest together.
pub fn anchor(place: impl Fn(usize) -> [f64; 2], rows: &[usize]) -> Option<[f64; 2]> {
    let sample = Vec::from_iter(
        Rng::new(0).sample(rows.len(), SAMPLE).into_iter().map(|own| place(rows[own])),
    );
    let gap = |a: &[f64; 2], b: &[f64; 2]| (a[0] - b[0]).abs() + (a[1] - b[1]).abs();
    let reach = |own: &[f64; 2]| {
        let mut gaps = Vec::from_iter(sample.iter().map(|other| gap(own, other).to_bits()));
        *gaps.select_nth_unstable(sample.len() / 2).1
    };
    let (center, mut half) = (sample.iter().min_by_key(|own| reach(own))?, sample.clone());
    half.sort_by_key(|other| gap(center, other).to_bits());
    half.truncate(sample.len() / 2 + 1);
    let middle =
        [0, 1].map(|axis| half.iter().map(|near| near[axis]).sum::<f64>() / half.len() as f64);
    // The middle of two islands is the sea between them.
    sample.into_iter().min_by(|a, b| gap(a, &middle).total_cmp(&gap(b, &middle)))
}
