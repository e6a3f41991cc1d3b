//! Which groups' shares rose or fell in time, by more than chance.

use std::ops::Range;

/// The chance of any false alarm, over all groups and stretches of time.
const FALSE_ALARM: f64 = 0.02;
/// So many earlier periods show how much a share swings from one to the next.
const ENOUGH_PERIODS: usize = 4;

/// Counts of rows, for each group and then each period.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// Of whole periods.
    pub sizes: Vec<Vec<usize>>,
    /// Of only those days of each period that the last one has had, if that is incomplete. A group
    /// that peaks on Mondays would else seem to rise in a week that has only begun.
    pub like_last: Option<Vec<Vec<usize>>>,
}

/// A group's share in some periods, against all before them.
#[derive(Clone, Debug, PartialEq)]
pub struct Swing {
    /// From 0.
    pub group: usize,
    /// A single one, or all from one on. An incomplete last one is among them only if it goes along.
    pub periods: Range<usize>,
    /// The share before those, and in them.
    pub shares: [f64; 2],
    /// The difference in standard errors, after the group's usual swings.
    pub z_score: f64,
}

/// Running sums over the periods of a group's rows, of all rows, and of the first squared over the second.
struct Sums(Vec<[f64; 3]>);

fn totals<'a>(groups: impl Iterator<Item = &'a Vec<usize>>) -> Vec<usize> {
    let add = |mut sums: Vec<usize>, own: &Vec<usize>| {
        sums.resize(own.len(), 0);
        sums.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
        sums
    };
    groups.fold(Vec::new(), add)
}

/// The signed root of the G-test's statistic, with Yates's correction. Each side has a group's rows and all rows.
fn z_score(before: [f64; 2], now: [f64; 2]) -> f64 {
    let pooled = (before[0] + now[0]) / (before[1] + now[1]);
    let excess = now[0] - pooled * now[1];
    let corrected = (excess.abs() - 0.5).max(0.0).copysign(excess);
    let term = |expected: f64, gap: f64| match expected + gap {
        found if found > 0.0 && expected > 0.0 => found * libm::log(found / expected),
        _ => 0.0,
    };
    let side = |rows: f64, gap: f64| term(pooled * rows, gap) + term((1.0 - pooled) * rows, -gap);
    let statistic = 2.0 * (side(now[1], corrected) + side(before[1], -corrected));
    statistic.max(0.0).sqrt().copysign(excess)
}

impl Sums {
    fn new(sizes: &[usize], totals: &[usize]) -> Self {
        let mut sums = vec![[0.0; 3]];
        for (&own, &all) in sizes.iter().zip(totals) {
            let (own, last) = (own as f64, sums[sums.len() - 1]);
            sums.push([
                last[0] + own,
                last[1] + all as f64,
                last[2] + own * own / all.max(1) as f64,
            ]);
        }
        Self(sums)
    }

    /// The group's rows and all rows, before some periods and in them.
    fn sides(&self, periods: &Range<usize>) -> [[f64; 2]; 2] {
        let (first, end) = (self.0[periods.start], self.0[periods.end]);
        [[first[0], first[1]], [end[0] - first[0], end[1] - first[1]]]
    }

    /// `None` if a side has no rows.
    fn z_score(&self, periods: &Range<usize>) -> Option<f64> {
        let [before, now] = self.sides(periods);
        (before[1] > 0.0 && now[1] > 0.0).then(|| z_score(before, now))
    }

    /// How many times more the share varied in the first periods than sampling explains, by Pearson's χ².
    fn dispersion(&self, periods: usize) -> f64 {
        let [own, all, squares] = self.0[periods];
        let variance = own / all * (1.0 - own / all);
        match periods >= ENOUGH_PERIODS && variance > 0.0 {
            true => ((squares - own * own / all) / variance / (periods - 1) as f64).max(1.0),
            false => 1.0,
        }
    }
}

/// A group's sums in whole periods, and in those like the last.
struct Series([Sums; 2]);

impl Series {
    fn sums_for(&self, periods: &Range<usize>) -> &Sums {
        &self.0[usize::from(periods.start + 2 == self.0[0].0.len())]
    }
}

impl History {
    fn tables(&self) -> [&Vec<Vec<usize>>; 2] {
        [&self.sizes, self.like_last.as_ref().unwrap_or(&self.sizes)]
    }

    /// Each of some groups among those.
    fn series(&self, groups: &[usize]) -> Vec<Series> {
        let tables = self.tables();
        let all = tables.map(|table| totals(groups.iter().map(|&own| &table[own])));
        let of =
            |&group: &usize| Series([0, 1].map(|own| Sums::new(&tables[own][group], &all[own])));
        groups.iter().map(of).collect()
    }

    /// For each group and period, its share against that in the earlier periods, in standard errors.
    pub fn z_scores(&self) -> Vec<Vec<Option<f64>>> {
        let periods = self.sizes.first().map_or(0, Vec::len);
        let of = |series: &Series| {
            let single = |own: usize| series.sums_for(&(own..own + 1)).z_score(&(own..own + 1));
            (0..periods).map(single).collect()
        };
        self.series(&Vec::from_iter(0..self.sizes.len())).iter().map(of).collect()
    }

    /// The clearest swing of each group that has one beyond chance, the clearest first.
    ///
    /// A surge makes every other share fall. So each group that is found is left out before the next is sought.
    pub fn swings(&self) -> Vec<Swing> {
        let count = self.sizes.first().map_or(0, Vec::len);
        // An incomplete period can only be held against parts of the others.
        let end = count - usize::from(self.like_last.is_some());
        let mut stretches =
            Vec::from_iter((1..count).flat_map(|own| [own..own + 1, own..end.max(own + 1)]));
        stretches.dedup();
        let whole = self.series(&Vec::from_iter(0..self.sizes.len()));
        let has_rows = |&own: &usize| self.sizes[own].iter().any(|&size| size > 0);
        let (mut open, mut found) = (Vec::from_iter((0..whole.len()).filter(has_rows)), Vec::new());
        let tests = (open.len() * stretches.len()) as f64;
        while open.len() > 1 {
            let rest = self.series(&open);
            let swing = |((&group, series), periods): ((&usize, &Series), &Range<usize>)| {
                let sums = series.sums_for(periods);
                let z_score = sums.z_score(periods)? / sums.dispersion(periods.start).sqrt();
                let sides = whole[group].sums_for(periods).sides(periods);
                let shares = sides.map(|own| own[0] / own[1]);
                let is_clear = tests * libm::erfc(z_score.abs() / 2f64.sqrt()) < FALSE_ALARM;
                (is_clear && (shares[1] - shares[0]) * z_score > 0.0).then(|| Swing {
                    group,
                    periods: periods.clone(),
                    shares,
                    z_score,
                })
            };
            let all = open
                .iter()
                .zip(&rest)
                .flat_map(|own| stretches.iter().map(move |periods| (own, periods)));
            // Of two groups, one falls just as the other rises.
            let clarity = |own: &Swing| own.z_score.abs() + 1e-6 * own.z_score;
            let best = all.filter_map(swing).max_by(|a, b| clarity(a).total_cmp(&clarity(b)));
            let Some(mut best) = best else { break };
            if best.periods.end + 1 == count && end < count {
                let last = whole[best.group].0[1].sides(&(end..count))[1];
                let [before, now] = best.shares.map(|own| (own - last[0] / last[1]).abs());
                best.periods.end += usize::from(now < before);
            }
            open.retain(|&own| own != best.group);
            found.push(best);
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use numeric::Rng;

    use super::*;

    /// So many rows in each period, from groups with these weights.
    fn drawn(
        seed: u64,
        rows: &[usize],
        groups: usize,
        weight: &dyn Fn(usize, usize) -> f64,
    ) -> History {
        let (mut rng, mut sizes) = (Rng::new(seed), vec![vec![0; rows.len()]; groups]);
        for (period, &rows) in rows.iter().enumerate() {
            let weights = Vec::from_iter((0..groups).map(|group| weight(group, period)));
            for _ in 0..rows {
                let mut left = rng.uniform() * weights.iter().sum::<f64>();
                let is_it = |own: &f64| {
                    left -= own;
                    left < 0.0
                };
                sizes[weights.iter().position(is_it).unwrap_or(0)][period] += 1;
            }
        }
        History { sizes, like_last: None }
    }

    #[test]
    fn steady_shares_seldom_show_a_trend() {
        let cases: [(&[usize], usize); 4] =
            [(&[400, 400], 3), (&[500, 500, 40], 12), (&[150; 13], 40), (&[12; 30], 8)];
        for (rows, groups) in cases {
            let steady = |seed| drawn(seed, rows, groups, &|group, _| 1.0 / (1 + group) as f64);
            let alarms = (0..400).filter(|&seed| !steady(seed).swings().is_empty()).count();
            assert!(alarms < 400 / 20, "{alarms} for {groups} groups");
        }
    }

    #[test]
    fn a_surge_leads_and_makes_no_other_group_fall() {
        for periods in [9..12, 5..6, 11..12] {
            let weight =
                |group, period| if group == 4 && periods.contains(&period) { 6.0 } else { 1.0 };
            let swings = drawn(1, &[600; 12], 10, &weight).swings();
            let found = Vec::from_iter(swings.iter().map(|own| (own.group, own.periods.clone())));
            assert_eq!(found, [(4, periods)]);
            assert!(swings[0].z_score > 8.0 && (swings[0].shares[1] - 0.4).abs() < 0.05);
        }
    }

    #[test]
    fn a_last_period_is_held_against_the_same_days() {
        // The first group has half of the rows early in each month, and few later.
        let early = vec![vec![100; 3], vec![100; 3]];
        let sizes = vec![vec![150, 150, 100], vec![850, 850, 100]];
        assert_eq!(History { sizes: sizes.clone(), like_last: None }.swings().len(), 1);
        let history = History { sizes, like_last: Some(early) };
        assert_eq!((history.swings(), history.z_scores()[0][2]), (vec![], Some(0.0)));
    }

    #[test]
    fn large_counts_have_the_usual_z_score() {
        let plain = 0.01 / (0.105f64 * 0.895 * 2.0 / 1e5).sqrt();
        assert!((z_score([1e4, 1e5], [1.1e4, 1e5]) / plain - 1.0).abs() < 0.005);
    }
}
