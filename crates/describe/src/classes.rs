/// The most common class, and how often it occurs. Ties go to the lower class.
///
/// ```
/// assert_eq!(gasmap_describe::most_common([7, 3, 7, 3, 1]), Some((3, 2)));
/// ```
pub fn most_common(classes: impl IntoIterator<Item = usize>) -> Option<(usize, usize)> {
    let mut classes = Vec::from_iter(classes);
    classes.sort_unstable();
    let run = classes.chunk_by(PartialEq::eq).rev().max_by_key(|run| run.len())?;
    Some((run[0], run.len()))
}
