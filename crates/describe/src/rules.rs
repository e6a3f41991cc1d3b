//! A few conditions on columns that together pick a group's rows, and few others.
//!
//! Conditions are added one by one, each the best for the F1 score, and the earlier ones are then fitted again.

use numeric::parallel;

use crate::Column;
use crate::bins::{Binned, MISSING};

const MAX_CONDITIONS: usize = 4;
/// The first conditions from which a rule is grown.
const STARTS: usize = 3;
/// What a further condition must add to F1, and a second bound.
const WORTH_A_CONDITION: f64 = 0.015;
const WORTH_A_BOUND: f64 = 0.003;
/// A rule holds for so much of its group, whatever that costs.
pub const LEAST_RECALL: f64 = 0.6;
/// The most categories that a condition lists.
const LISTED: usize = 3;

/// What a condition asks of a column.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// Both bounds count, and either may be infinite.
    Between([f64; 2]),
    /// One of these categories.
    Among(Vec<u8>),
    /// None of these.
    Besides(Vec<u8>),
}

/// One column's part in a rule.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Condition {
    /// From 0.
    pub column: usize,
    /// What it asks.
    pub test: Test,
    bins: [bool; 256],
}

/// Columns of the same rows, each row with the weight of those that it stands for.
pub struct Table {
    columns: Vec<Column>,
    binned: Vec<Binned>,
    weights: Vec<f64>,
}

/// A condition, with the F1 score of the rule that it completes.
type Scored = (f64, Condition);

/// The search for one group's rule.
pub struct Search<'a> {
    table: &'a Table,
    /// Rising.
    rows: &'a [usize],
    is_inside: Vec<bool>,
    size: f64,
}

impl Table {
    /// Panics if a column has more rows than there are weights.
    pub fn new(columns: Vec<Column>, weights: Vec<f64>) -> Self {
        let binned = parallel::map_blocks(columns.len(), 1, |own| {
            Binned::new(&columns[own.start], &weights)
        });
        Self { columns, binned, weights }
    }

    /// Whether a row meets a condition.
    pub fn holds(&self, condition: &Condition, row: usize) -> bool {
        condition.bins[usize::from(self.binned[condition.column].of_rows[row])]
    }

    /// The least and the greatest number among those `rows` that meet a condition on numbers.
    pub fn range(&self, condition: &Condition, rows: &[usize]) -> Option<[f64; 2]> {
        let Column::Numbers(values) = &self.columns[condition.column] else { return None };
        let own =
            rows.iter().filter(|&&row| self.holds(condition, row)).map(|&row| [values[row]; 2]);
        own.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// For the group of these rows, which rise.
    pub fn search<'a>(&'a self, rows: &'a [usize]) -> Search<'a> {
        let mut is_inside = vec![false; self.weights.len()];
        rows.iter().for_each(|&row| is_inside[row] = true);
        Search {
            table: self,
            rows,
            is_inside,
            size: rows.iter().map(|&row| self.weights[row]).sum(),
        }
    }

    /// The rows that meet all of some conditions, of which there is at least one.
    fn passing(&self, conditions: &[&Condition]) -> Vec<usize> {
        let rows = |own: &&Condition| {
            let all = self.binned[own.column].rows.iter().zip(own.bins);
            all.filter(|own| own.1).map(|own| own.0)
        };
        let narrowest = conditions.iter().min_by_key(|own| rows(own).map(Vec::len).sum::<usize>());
        let rows = narrowest.into_iter().flat_map(rows).flatten().map(|&row| row as usize);
        rows.filter(|&row| conditions.iter().all(|own| self.holds(own, row))).collect()
    }
}

/// The bins from the first to the last whose gains add up to most.
fn best_run(gains: &[f64]) -> (usize, usize) {
    let (mut best, mut first, mut sum) = ((f64::NEG_INFINITY, 0, 0), 0, 0.0);
    for (last, gain) in gains.iter().enumerate() {
        (first, sum) = if sum <= 0.0 { (last, *gain) } else { (first, sum + gain) };
        best = if sum > best.0 { (sum, first, last) } else { best };
    }
    (best.1, best.2)
}

/// The few categories to keep or to drop, by their gains.
fn best_categories(gains: &[f64; 256]) -> (Test, [bool; 256]) {
    let [kept, dropped] = [1.0, -1.0].map(|sign| {
        let mut own = Vec::from_iter((0..MISSING).map(|bin| (sign * gains[usize::from(bin)], bin)));
        own.retain(|own| own.0 > 0.0);
        own.sort_by(|a, b| b.0.total_cmp(&a.0));
        own.truncate(if sign > 0.0 { LISTED } else { LISTED - 1 });
        // A category that hardly counts only makes it longer.
        let top = own.first().map_or(0.0, |own| own.0);
        own.retain(|own| own.0 >= 0.05 * top);
        (own.iter().map(|own| own.0).sum::<f64>(), Vec::from_iter(own.iter().map(|own| own.1)))
    });
    let (of_rest, slack) = (gains.iter().sum::<f64>() + dropped.0, 0.05 * kept.0);
    let is_shorter = dropped.1.len() + 1 < kept.1.len();
    let keeps = dropped.1.is_empty() || of_rest < kept.0 + if is_shorter { -slack } else { slack };
    let listed = if keeps { kept.1 } else { dropped.1 };
    let bins = std::array::from_fn(|bin| listed.contains(&(bin as u8)) == keeps);
    (if keeps { Test::Among(listed) } else { Test::Besides(listed) }, bins)
}

impl Search<'_> {
    /// For each bin of a column, the weight of the group's `passing` rows and that of all of them. `None` is every row.
    fn histogram(&self, column: usize, passing: Option<&[usize]>) -> [[f64; 2]; 256] {
        let (own, weights) = (&self.table.binned[column], &self.table.weights);
        let mut sums = own.totals.map(|all| [0.0, if passing.is_some() { 0.0 } else { all }]);
        for &row in passing.unwrap_or(self.rows) {
            let [inside, all] = &mut sums[usize::from(own.of_rows[row])];
            *inside += weights[row] * f64::from(self.is_inside[row]);
            *all += weights[row] * f64::from(passing.is_some());
        }
        sums
    }

    /// The best condition on a column for the `passing` rows.
    fn best(&self, column: usize, passing: Option<&[usize]>) -> Option<Scored> {
        let (sums, own) = (self.histogram(column, passing), &self.table.binned[column]);
        let score = |bins: &[bool; 256]| {
            let [inside, all] = [0, 1].map(|side| {
                sums.iter().zip(bins).filter(|own| *own.1).map(|own| own.0[side]).sum::<f64>()
            });
            (inside >= LEAST_RECALL * self.size).then(|| 2.0 * inside / (all + self.size))
        };
        let run = |(first, last)| std::array::from_fn(|bin| (first..=last).contains(&bin));
        let fit = |price: f64| {
            let gains = sums.map(|[inside, all]| 2.0 * inside - price * all);
            let Some(end) = own.ranges.len().checked_sub(1) else {
                let (test, bins) = best_categories(&gains);
                return Some((score(&bins)?, Condition { column, test, bins }));
            };
            let mut ends = best_run(&gains[..=end]);
            let enough = score(&run(ends))? - WORTH_A_BOUND;
            if own.ranges[ends.0][0] < own.ranges[ends.1][1] {
                // Across bins that hold none of these rows, a bound goes to the widest gap.
                let gap = |bin: usize| match bin {
                    1.. if bin <= end => own.ranges[bin][0] - own.ranges[bin - 1][1],
                    _ => f64::INFINITY,
                };
                let (is_empty, by_gap) = (
                    |bin: &usize| sums[*bin][1] == 0.0,
                    |a: &usize, b: &usize| gap(*a).total_cmp(&gap(*b)),
                );
                let first = (0..ends.0).rev().take_while(is_empty).chain([ends.0]).max_by(by_gap);
                let last = (ends.1 + 1..=end)
                    .take_while(is_empty)
                    .chain([ends.1])
                    .map(|bin| bin + 1)
                    .max_by(by_gap);
                ends = (first.unwrap_or(ends.0), last.map_or(ends.1, |own| own - 1));
                let wider = [(0, end), (0, ends.1), (ends.0, end)];
                ends =
                    wider.into_iter().find(|&own| score(&run(own)) >= Some(enough)).unwrap_or(ends);
            }
            let (test, bins) = (Test::Between(own.bounds(ends.0, ends.1)), run(ends));
            Some((score(&bins)?, Condition { column, test, bins }))
                .filter(|_| ends != (0, end) || end == 0)
        };
        // By Dinkelbach's method, the best score is the price of a row at which the gains add up to it.
        let mut best =
            [0.01, 0.1, 0.4].into_iter().filter_map(fit).max_by(|a, b| a.0.total_cmp(&b.0))?;
        while let Some(better) = fit(best.0).filter(|own| own.0 > best.0) {
            best = better;
        }
        Some(best)
    }

    fn refit(&self, (score, conditions): &mut (f64, Vec<Condition>)) {
        for index in 0..conditions.len() {
            let column = conditions[index].column;
            let others = Vec::from_iter(conditions.iter().filter(|own| own.column != column));
            let found = self.best(column, Some(&self.table.passing(&others)));
            if let Some(better) = found.filter(|own| own.0 >= *score - WORTH_A_BOUND) {
                (*score, conditions[index]) = better;
            }
        }
    }

    fn grow(&self, (score, first): Scored, columns: &[usize]) -> (f64, Vec<Condition>) {
        let mut rule = (score, vec![first]);
        while rule.1.len() < MAX_CONDITIONS && rule.0 + WORTH_A_CONDITION < 1.0 {
            let passing = self.table.passing(&Vec::from_iter(&rule.1));
            let free = columns
                .iter()
                .rev()
                .filter(|&&column| rule.1.iter().all(|own| own.column != column));
            let found = free.filter_map(|&column| self.best(column, Some(&passing)));
            let Some((score, next)) = found.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            let mut longer = (score, [&rule.1[..], &[next]].concat());
            self.refit(&mut longer);
            if longer.0 < rule.0 + WORTH_A_CONDITION {
                break;
            }
            rule = longer;
        }
        rule
    }

    /// The best condition on each of the columns alone, the best first.
    pub fn singles(&self, columns: &[usize]) -> Vec<(f64, Condition)> {
        let mut all = Vec::from_iter(columns.iter().filter_map(|&column| self.best(column, None)));
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        all
    }

    /// The group's rule on these columns, which is empty if none of them sets it apart.
    pub fn rule(&self, columns: &[usize]) -> Vec<Condition> {
        let grown =
            self.singles(columns).into_iter().take(STARTS).map(|own| self.grow(own, columns));
        let net = |own: &(f64, Vec<Condition>)| own.0 - WORTH_A_CONDITION * own.1.len() as f64;
        let of_all = 2.0 * self.size / (self.size + self.table.weights.iter().sum::<f64>());
        let best = grown.rev().max_by(|a, b| net(a).total_cmp(&net(b)));
        best.filter(|own| own.0 > of_all).map(|own| own.1).unwrap_or_default()
    }

    /// Of the rows that meet some conditions: their share of the group, the group's share of them, and their share of all others.
    pub fn shares(&self, conditions: &[Condition]) -> [f64; 3] {
        let (weights, mut sums) = (&self.table.weights, [0.0; 2]);
        for row in self.table.passing(&Vec::from_iter(conditions)) {
            sums[usize::from(self.is_inside[row])] += weights[row];
        }
        let ([outside, inside], others) = (sums, weights.iter().sum::<f64>() - self.size);
        [inside / self.size, inside / (inside + outside), outside / others.max(f64::MIN_POSITIVE)]
    }
}

#[cfg(test)]
mod tests {
    use numeric::Rng;

    use super::*;

    #[test]
    fn a_planted_rule_is_found_with_round_bounds_and_scored_as_it_reads() {
        for seed in 0..10 {
            let mut rng = Rng::new(seed);
            let [noise, sizes] =
                [0; 2].map(|_| Vec::from_iter((0..3000).map(|_| 100.0 * rng.uniform())));
            let sizes =
                Vec::from_iter(sizes.iter().map(|&own| if own < 3.0 { f64::NAN } else { own }));
            let kinds = Vec::from_iter((0..3000).map(|_| rng.below(6) as u8));
            let is_planted = |&row: &usize| sizes[row] >= 60.0 && kinds[row] == 4 && row % 50 > 0;
            let rows = Vec::from_iter((0..3000).filter(is_planted));
            let columns = [noise, sizes.clone()].map(Column::Numbers);
            let columns = [&columns[..], &[Column::Categories(kinds.clone())]].concat();
            let table = Table::new(columns, vec![1.0; 3000]);
            let (search, mut rule) = (table.search(&rows), table.search(&rows).rule(&[0, 1, 2]));
            rule.sort_by_key(|own| own.column);
            let tests = Vec::from_iter(rule.iter().map(|own| &own.test));
            let [&Test::Between([low, f64::INFINITY]), kind] = tests[..] else {
                panic!("{tests:?}")
            };
            assert!(
                (low - 60.0).abs() < 1.5
                    && format!("{low}").len() <= 5
                    && *kind == Test::Among(vec![4])
            );

            let picked =
                Vec::from_iter((0..3000).filter(|&row| sizes[row] >= low && kinds[row] == 4));
            let right = picked.iter().filter(|row| is_planted(row)).count() as f64;
            assert_eq!(
                search.shares(&rule)[..2],
                [right / rows.len() as f64, right / picked.len() as f64]
            );
        }
    }
}
