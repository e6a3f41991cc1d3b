//! A few near copies, such as the translations of one text, are no group merely for being close to each other.

use std::collections::BTreeMap;

use neighbors::Neighbor;
use numeric::Matrix;
use numeric::indices::{count, members, renumbered};

use crate::neighborhoods::{ISOLATED, LEAST_GROUP, USUAL_NEIGHBORS};

/// Joins each piece that is too small for a group to the one that most of its neighbours are in, unless
/// it is isolated. `found` has each row's nearest and itself.
pub(crate) fn absorbed(pieces: &[usize], found: &Matrix<Neighbor>, copies: &[usize]) -> Vec<usize> {
    let (rows, last) = (members(count(pieces), pieces.iter().copied()), found.columns() - 1);
    // Few rows have few neighbours, and small groups.
    let least = LEAST_GROUP * last / USUAL_NEIGHBORS;
    let is_small = Vec::from_iter(
        rows.iter().map(|own| own.iter().map(|&row| copies[row]).sum::<usize>() < least),
    );
    let is_near = |near: &&Neighbor| {
        near.squared <= ISOLATED * ISOLATED * found.row(near.row as usize)[last].squared
    };
    let host = |piece: usize| {
        let mut votes = BTreeMap::<usize, usize>::new();
        let near = rows[piece].iter().flat_map(|&row| found.row(row)).filter(is_near);
        near.map(|near| pieces[near.row as usize])
            .filter(|&other| !is_small[other])
            .for_each(|other| *votes.entry(other).or_default() += 1);
        votes.into_iter().max_by_key(|own| own.1).map_or(piece, |own| own.0)
    };
    let hosts = Vec::from_iter(
        (0..rows.len()).map(|piece| if is_small[piece] { host(piece) } else { piece }),
    );
    renumbered(pieces.iter().map(|&piece| hosts[piece]))
}
