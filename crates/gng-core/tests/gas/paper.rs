//! The tuned gas against a plain transcription of the paper's steps, in f64.

use gasmap_gng_core::{Gas, GasParams, Metric, Payload, Visit};

use crate::{restless, uniform};

struct Unit {
    w: Vec<f64>,
    error: f64,
    utility: f64,
}

struct PlainGas {
    params: GasParams,
    units: Vec<Unit>,
    /// Ends, age, and the summed winner distances of the inputs seen.
    edges: Vec<([usize; 2], u32, f64)>,
    inputs: u64,
    removals: usize,
}

impl PlainGas {
    fn project(&self, w: Vec<f64>) -> Vec<f64> {
        let length = w.iter().map(|v| v * v).sum::<f64>().sqrt();
        if self.params.metric == Metric::Cosine {
            w.iter().map(|v| v / length).collect()
        } else {
            w
        }
    }

    fn widen(&self, row: &[f32]) -> Vec<f64> {
        self.project(row.iter().map(|&v| v.into()).collect())
    }

    fn distance(&self, unit: usize, x: &[f64]) -> f64 {
        let p = if let Metric::Minkowski(p) = self.params.metric { p.into() } else { 2.0 };
        self.units[unit]
            .w
            .iter()
            .zip(x)
            .map(|(w, x)| (w - x).abs().powf(p))
            .sum::<f64>()
            .powf(1.0 / p)
    }

    fn neighbors(&self, unit: usize) -> Vec<usize> {
        (0..self.units.len()).filter(|&other| self.edge(unit, other).is_some()).collect()
    }

    fn edge(&self, a: usize, b: usize) -> Option<usize> {
        self.edges.iter().position(|edge| edge.0 == [a, b] || edge.0 == [b, a])
    }

    fn blend(&self, unit: usize, x: &[f64], rate: f64) -> Vec<f64> {
        self.project(self.units[unit].w.iter().zip(x).map(|(w, x)| w + rate * (x - w)).collect())
    }

    fn drop_isolated_units(&mut self) {
        while let Some(unit) = (0..self.units.len()).find(|&unit| self.neighbors(unit).is_empty()) {
            self.units.remove(unit);
            self.removals += 1;
            for end in self.edges.iter_mut().flat_map(|edge| &mut edge.0).filter(|end| **end > unit)
            {
                *end -= 1;
            }
        }
    }

    fn first_largest(&self, units: Vec<usize>, key: impl Fn(&Unit) -> f64) -> usize {
        let by_key = |a: &usize, b: &usize| key(&self.units[*a]).total_cmp(&key(&self.units[*b]));
        units.into_iter().rev().max_by(by_key).unwrap()
    }

    fn all(&self) -> Vec<usize> {
        (0..self.units.len()).collect()
    }

    fn learn(&mut self, input: &[f32]) {
        let (x, params) = (self.widen(input), self.params.clone());
        let mut order = self.all();
        order.sort_by(|&a, &b| self.distance(a, &x).total_cmp(&self.distance(b, &x)));
        let (s1, s2) = (order[0], order[1]);
        let (d1, d2) = (self.distance(s1, &x), self.distance(s2, &x));

        self.edges.iter_mut().filter(|edge| edge.0.contains(&s1)).for_each(|edge| edge.1 += 1);
        if self.edge(s1, s2).is_none() {
            self.edges.push(([s1, s2], 0, 0.0));
        }
        let edge = self.edge(s1, s2).unwrap();
        self.edges[edge].1 = 0;
        self.edges[edge].2 += d1;

        self.units[s1].error += d1 * d1;
        self.units[s1].utility += d2 * d2 - d1 * d1;
        self.units[s1].w = self.blend(s1, &x, params.winner_rate.into());
        for neighbor in self.neighbors(s1) {
            self.units[neighbor].w = self.blend(neighbor, &x, params.neighbor_rate.into());
        }

        self.edges.retain(|edge| edge.1 <= params.max_edge_age);
        self.drop_isolated_units();

        self.inputs += 1;
        if self.inputs.is_multiple_of(params.insert_every) {
            self.remove_by_utility();
            self.insert();
        }
        for unit in &mut self.units {
            unit.error *= 1.0 - params.error_decay;
            unit.utility *= 1.0 - params.error_decay;
        }
    }

    fn remove_by_utility(&mut self) {
        let Some(factor) = self.params.utility_factor else { return };
        let q = self.first_largest(self.all(), |unit| unit.error);
        let least = self.first_largest(self.all(), |unit| -unit.utility);
        let others_remain = self.edges.iter().any(|edge| !edge.0.contains(&least));
        if self.units[q].error > factor * self.units[least].utility && others_remain {
            self.edges.retain(|edge| !edge.0.contains(&least));
            self.drop_isolated_units();
        }
    }

    fn insert(&mut self) {
        let r = self.units.len();
        if r >= self.params.max_units {
            return;
        }
        let q = self.first_largest(self.all(), |unit| unit.error);
        let f = self.first_largest(self.neighbors(q), |unit| unit.error);
        self.edges.remove(self.edge(q, f).unwrap());
        self.edges.extend([([q, r], 0, 0.0), ([f, r], 0, 0.0)]);
        self.units[q].error *= self.params.insertion_error_factor;
        self.units[f].error *= self.params.insertion_error_factor;
        let utility = (self.units[q].utility + self.units[f].utility) / 2.0;
        let w = self.blend(q, &self.units[f].w, 0.5);
        self.units.push(Unit { w, error: self.units[q].error, utility });
    }
}

#[derive(Clone)]
struct DistanceSum(f64);

impl Payload for DistanceSum {
    fn observe(&mut self, visit: &Visit<'_>) {
        self.0 += f64::from(visit.nearest.winner_distance);
    }
}

/// Feeds both the same inputs, and returns how many units were removed on the way.
fn check(params: GasParams, columns: usize, steps: usize) -> usize {
    let close = |a: f64, b: f64| (a - b).abs() < 1e-4 * (1.0 + b.abs());
    let data = uniform(steps, columns, 5).map(|value| value - 0.4);
    let mut gas = Gas::new(params.clone(), data.row(0), data.row(1), DistanceSum(0.0)).unwrap();
    let mut plain = PlainGas { params, units: vec![], edges: vec![], inputs: 0, removals: 0 };
    plain.units =
        (0..2).map(|i| Unit { w: plain.widen(data.row(i)), error: 0.0, utility: 0.0 }).collect();
    for input in data.iter_rows().skip(2) {
        gas.learn(input).unwrap();
        plain.learn(input);
        assert_eq!((gas.units(), gas.edges().count()), (plain.units.len(), plain.edges.len()));
    }
    for edge in gas.edges() {
        let (_, age, sum) = plain.edges[plain.edge(edge.a, edge.b).unwrap()];
        assert!(edge.age == age && close(edge.payload.0, sum));
    }
    for (index, unit) in plain.units.iter().enumerate() {
        assert!(close(gas.error(index), unit.error));
        assert!(gas.prototypes().row(index).iter().zip(&unit.w).all(|(&a, &b)| close(a.into(), b)));
    }
    plain.removals
}

#[test]
fn the_papers_parameters() {
    check(GasParams::default(), 20, 12_000);
}

#[test]
fn every_metric_while_units_come_and_go() {
    let metrics =
        [Metric::Euclidean, Metric::Cosine, Metric::Minkowski(1.0), Metric::Minkowski(3.0)];
    for metric in metrics {
        let mut params = restless(25);
        params.metric = metric;
        let removals = check(params.clone(), 3, 1500) + check(params, 11, 1500);
        assert!(removals > 0, "{metric:?}");
    }
}

#[test]
fn utility_removal() {
    let mut params = restless(15);
    (params.max_edge_age, params.utility_factor) = (u32::MAX, Some(0.3));
    assert!(check(params, 3, 2000) > 10);
}

#[test]
fn lazy_decay_across_many_renormalisations() {
    let mut params = restless(40);
    // The shared scale reaches its limit every 2,200 steps, and an f64's after 6,800.
    (params.error_decay, params.insert_every, params.max_edge_age) = (0.1, 400, 50);
    check(params, 2, 9000);
}
