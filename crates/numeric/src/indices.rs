//! Permutations and groups of indices.

/// Where each index stands in a permutation.
pub fn inverse(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &index)| places[index] = place);
    places
}

/// The indices in each of `count` groups, given each index's group.
pub fn members(count: usize, groups: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); count];
    groups.into_iter().enumerate().for_each(|(index, group)| members[group].push(index));
    members
}

/// One more than the largest group.
pub fn count(groups: &[usize]) -> usize {
    groups.iter().max().map_or(0, |last| last + 1)
}

/// The same grouping, numbered from 0 in order of appearance.
pub fn renumbered(groups: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let (mut numbers, mut next) = (Vec::new(), 0..);
    let number = |group: usize| {
        numbers.resize(numbers.len().max(group + 1), None);
        *numbers[group].get_or_insert_with(|| next.next().unwrap_or_default())
    };
    groups.into_iter().map(number).collect()
}
