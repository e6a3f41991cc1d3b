//! Statements about tables that fail a run when they are false.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::config::{Either, Located, Point, Where};
use crate::error::{Origin, Result};
use crate::plan::Plan;
use crate::tables::{Group, Table, TableSpecs, format_number};

/// A `[[claim]]` table.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct Claim {
    says: String,
    value: String,
    #[serde(default, rename = "where")]
    filter: Where,
    #[serde(default)]
    every_seed: bool,
    at_most: Option<Bound>,
    at_least: Option<Bound>,
    below: Option<Bound>,
    above: Option<Bound>,
    equals: Option<Bound>,
}

type Bound = Either<f64, Relative>;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Relative {
    of: String,
    times: Option<f64>,
    plus: Option<f64>,
    #[serde(default, rename = "where")]
    filter: Where,
}

/// Whether a claim held.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The claim in its own words.
    pub says: String,
    /// Whether it held at every point.
    pub holds: bool,
    /// The numbers compared, where the claim failed or came nearest to failing.
    pub evidence: String,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let outcome = if self.holds { "holds" } else { "FAILS" };
        write!(out, "{outcome}: {} ({})", self.says, self.evidence)
    }
}

/// A key of a claim: how it is written, its sign, and its test.
type Relation = (&'static str, &'static str, fn(&f64, &f64) -> bool);

/// Splits `TABLE.STEP.MEASURE`.
fn parts(path: &str) -> Option<[&str; 3]> {
    path.split('.').collect::<Vec<_>>().try_into().ok()
}

/// Checks a `TABLE.STEP.MEASURE` path and a choice of points, and returns the table's points.
fn check_path(
    path: &str,
    filter: &Where,
    plan: &Plan,
    tables: &TableSpecs,
    origin: &Origin,
    key: &str,
) -> Result<Vec<Point>> {
    let [table, step, measure] = parts(path)
        .ok_or_else(|| origin.error(key, format!("write {path:?} as TABLE.STEP.MEASURE")))?;
    let spec = origin.find(
        key,
        "table",
        table,
        tables.iter().map(|(name, spec)| (name.as_str(), spec)),
    )?;
    for (kind, name, names) in [("step", step, &spec.of), ("measure", measure, &spec.measures)] {
        origin.find(
            key,
            &format!("{kind} in table `{table}`:"),
            name,
            names.iter().map(|name| (name.as_str(), ())),
        )?;
    }
    let points = spec.points(plan);
    filter.check(&points, origin, if key == "value" { "where" } else { key })?;
    Ok(points)
}

/// The groups that a checked path names, and its column.
fn lookup<'a>(path: &str, tables: &'a IndexMap<String, Table>) -> (Vec<&'a Group>, usize) {
    let [table, step, measure] = parts(path).expect("paths were checked");
    (
        tables[table].groups.iter().filter(|group| group.step == step).collect(),
        tables[table].column(measure),
    )
}

impl Relative {
    /// Whether `candidate` is the point to compare `point` with: the same, but for `where`.
    fn pairs(&self, point: &Point, candidate: &Point) -> bool {
        candidate
            .iter()
            .all(|(key, value)| self.filter.0.get(key).or(point.get(key)) == Some(value))
    }
}

impl Claim {
    fn bounds(&self) -> impl Iterator<Item = (Relation, &Bound)> {
        let all: [(Relation, _); 5] = [
            (("at_least", "≥", f64::ge), &self.at_least),
            (("above", ">", f64::gt), &self.above),
            (("at_most", "≤", f64::le), &self.at_most),
            (("below", "<", f64::lt), &self.below),
            (("equals", "=", f64::eq), &self.equals),
        ];
        all.into_iter().filter_map(|(relation, bound)| Some((relation, bound.as_ref()?)))
    }

    pub(crate) fn check(claim: &Located<Self>, plan: &Plan, tables: &TableSpecs) -> Result<()> {
        let origin = &claim.origin;
        let points = check_path(&claim.value.value, &claim.filter, plan, tables, origin, "value")?;
        origin.ensure(
            claim.bounds().count() > 0,
            "",
            "the claim tests nothing; add at_most, at_least, below, above or equals",
        )?;
        for ((key, ..), bound) in claim.bounds() {
            let Bound::Long(relative) = bound else { continue };
            let candidates = check_path(&relative.of, &relative.filter, plan, tables, origin, key)?;
            let paired =
                |point: &Point| candidates.iter().any(|candidate| relative.pairs(point, candidate));
            let all_paired = points.iter().filter(|point| claim.filter.admits(point)).all(paired);
            origin.ensure(
                all_paired,
                key,
                "the two tables have different lines; choose one with `where`",
            )?;
        }
        Ok(())
    }

    pub(crate) fn judge(&self, tables: &IndexMap<String, Table>, seeds: &[u64]) -> Verdict {
        let (groups, column) = lookup(&self.value, tables);
        let cases: Vec<Option<usize>> =
            if self.every_seed { (0..seeds.len()).map(Some).collect() } else { vec![None] };
        let mut checks = Vec::new();
        for group in groups.into_iter().filter(|group| self.filter.admits(&group.point)) {
            for &seed in &cases {
                let read = |group: &Group, column: usize| match seed {
                    Some(seed) => group.by_seed[seed][column],
                    None => group.summary(column).map(|summary| summary.mean),
                };
                let settings = group.point.iter().map(|(key, value)| format!(", {key} = {value}"));
                let place: String =
                    settings.chain(seed.map(|seed| format!(", seed {}", seeds[seed]))).collect();
                for ((_, sign, test), bound) in self.bounds() {
                    let limit = match bound {
                        Bound::Short(limit) => Some(*limit),
                        Bound::Long(relative) => {
                            let (others, column) = lookup(&relative.of, tables);
                            let other = others
                                .into_iter()
                                .find(|other| relative.pairs(&group.point, &other.point));
                            let value = other.and_then(|other| read(other, column));
                            value.map(|value| {
                                value * relative.times.unwrap_or(1.0) + relative.plus.unwrap_or(0.0)
                            })
                        }
                    };
                    checks.push(match (read(group, column), limit) {
                        (Some(value), Some(limit)) => {
                            let (holds, [shown, against]) =
                                (test(&value, &limit), [value, limit].map(|v| format_number(v, 4)));
                            let verb = if holds { "" } else { "is not " };
                            (
                                holds,
                                (value - limit).abs(),
                                format!("{shown} {verb}{sign} {against}{place}"),
                            )
                        }
                        _ => (false, 0.0, format!("a value is undefined{place}")),
                    });
                }
            }
        }
        let closest = checks.into_iter().min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let (holds, _, evidence) = closest.expect("a checked claim tests something");
        Verdict { says: self.says.clone(), holds, evidence: format!("{}: {evidence}", self.value) }
    }
}
