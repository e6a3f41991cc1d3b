/// The chance that a positive case scores above a negative one, counting ties as half.
///
/// Each case is a score and whether it is positive. There is no answer without both kinds, or
/// with a NaN.
pub fn roc_auc(cases: impl IntoIterator<Item = (f64, bool)>) -> Option<f64> {
    let mut cases: Vec<(f64, bool)> = cases.into_iter().collect();
    if cases.iter().any(|case| case.0.is_nan()) {
        return None;
    }
    cases.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut wins, mut negatives, mut positives) = (0.0, 0.0, 0.0);
    for tied in cases.chunk_by(|a, b| a.0 == b.0) {
        let tied_positives = tied.iter().filter(|case| case.1).count() as f64;
        let tied_negatives = tied.len() as f64 - tied_positives;
        wins += tied_positives * (negatives + tied_negatives / 2.0);
        positives += tied_positives;
        negatives += tied_negatives;
    }
    (positives > 0.0 && negatives > 0.0).then(|| wins / (positives * negatives))
}
