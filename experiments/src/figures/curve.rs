use std::collections::BTreeSet;

use indexmap::IndexMap;
use plots::{Curve, Curves, Panel};
use serde::Deserialize;

use super::panel::{PanelSpec, Scene};
use crate::config::Where;
use crate::error::{Origin, Result};
use crate::plan::Plan;
use crate::tables::TableSpecs;

const MAX_CURVES: usize = 10;

/// A table's measure over a swept key or another measure: the mean over the seeds, in a band of
/// one standard deviation.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CurvePanel {
    curve: String,
    over: String,
    title: Option<String>,
    #[serde(default, rename = "where")]
    filter: Where,
    #[serde(default)]
    log_x: bool,
    x_label: Option<String>,
    y_label: Option<String>,
}

impl CurvePanel {
    fn table_and_measure(&self, origin: &Origin) -> Result<(&str, &str)> {
        self.curve.split_once('.').ok_or_else(|| {
            origin.error("curve", format!("write {:?} as TABLE.MEASURE", self.curve))
        })
    }
}

impl PanelSpec for CurvePanel {
    fn check(&self, plan: &Plan, tables: &TableSpecs, origin: &Origin) -> Result<()> {
        let (table, measure) = self.table_and_measure(origin)?;
        let spec = origin.find(
            "curve",
            "table",
            table,
            tables.iter().map(|(name, spec)| (name.as_str(), spec)),
        )?;
        let measures = spec.measures.iter().map(|name| (name.as_str(), true));
        origin.find("curve", &format!("measure in table `{table}`:"), measure, measures.clone())?;
        let points = spec.points(plan);
        self.filter.check(&points, origin, "where")?;
        let moving = if points[0].contains_key(&self.over) {
            Some(&self.over)
        } else {
            points[0].keys().next_back()
        };
        let admitted = points.iter().filter(|point| self.filter.admits(point));
        let lines = BTreeSet::from_iter(
            admitted
                .map(|point| Vec::from_iter(point.iter().filter(|&(key, _)| Some(key) != moving))),
        );
        let count = lines.len() * spec.of.len();
        origin.ensure(
            count <= MAX_CURVES,
            "curve",
            format!(
                "{count} curves are more than the {MAX_CURVES} colours; choose some with `where`"
            ),
        )?;
        let is_number =
            |key: &String| points.iter().all(|point| point[key].parse().is_ok_and(f64::is_finite));
        let keys = points[0].keys().map(|key| (key.as_str(), is_number(key)));
        let numeric =
            origin.find("over", "swept key or measure", &self.over, keys.chain(measures))?;
        origin.ensure(
            numeric,
            "over",
            format!("`{}` must have numbers as values to be an axis", self.over),
        )
    }

    fn draw(&self, scene: &Scene<'_>, origin: &Origin) -> Result<(String, Panel)> {
        let (table, measure) = self.table_and_measure(origin)?;
        let table = &scene.tables[table];
        let mut lines: IndexMap<String, Vec<([f64; 2], f64)>> = IndexMap::new();
        for group in table.groups.iter().filter(|group| self.filter.admits(&group.point)) {
            // Over a measure, it is the last key that moves along the line.
            let (x, moving) = match group.point.get(&self.over) {
                Some(value) => (value.parse().ok(), Some(&self.over)),
                None => (
                    group.summary(table.column(&self.over)).map(|x| x.mean),
                    group.point.keys().next_back(),
                ),
            };
            let others = group
                .point
                .iter()
                .filter(|&(key, _)| Some(key) != moving && !self.filter.0.contains_key(key));
            let name = others.fold(group.step.clone(), |name, (key, value)| {
                format!("{name}, {} = {value}", key.rsplit('.').next().unwrap_or(key))
            });
            if let (Some(x), Some(y)) = (x, group.summary(table.column(measure))) {
                lines.entry(name).or_default().push(([x, y.mean], y.deviation.unwrap_or(0.0)));
            }
        }
        let mut chart = Curves::new(
            self.x_label.as_ref().unwrap_or(&self.over),
            self.y_label.as_deref().unwrap_or(measure),
        );
        chart.log_x = self.log_x;
        for (name, mut points) in lines {
            points.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
            let mut curve = Curve::new(name, Vec::new());
            (curve.points, curve.spread) = points.into_iter().unzip();
            chart.curves.push(curve);
        }
        Ok((self.title.clone().unwrap_or_else(|| measure.to_owned()), Panel::Curves(chart)))
    }
}
