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
