use indexmap::IndexMap;
use serde::Deserialize;

use super::Document;
use crate::error::{Origin, Result};

const MAX_POINTS: usize = 10_000;

/// A value, as text, for each swept key.
pub(crate) type Point = IndexMap<String, String>;

fn text(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        // 1.0 and 1 name the same point.
        toml::Value::Float(number) => number.to_string(),
        other => other.to_string(),
    }
}

/// Chooses points by the values of some keys.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "IndexMap<String, toml::Value>")]
pub(crate) struct Where(pub(crate) Point);

impl From<IndexMap<String, toml::Value>> for Where {
    fn from(values: IndexMap<String, toml::Value>) -> Self {
        let mut point = Point::new();
        for (key, value) in values {
            match value {
                // A dotted key without quotes arrives as nested tables.
                toml::Value::Table(inner) if !key.contains('.') => {
                    let below = Self::from(IndexMap::from_iter(inner)).0;
                    point.extend(
                        below.into_iter().map(|(rest, value)| (format!("{key}.{rest}"), value)),
                    );
                }
                value => point.extend([(key, text(&value))]),
            }
        }
        Self(point)
    }
}

impl Where {
    pub(crate) fn admits(&self, point: &Point) -> bool {
        self.0.iter().all(|(key, value)| point.get(key) == Some(value))
    }

    /// Checks that each key and value occurs among `points`.
    pub(crate) fn check(&self, points: &[Point], origin: &Origin, key: &str) -> Result<()> {
        for (name, value) in &self.0 {
            origin.find(
                key,
                "swept key",
                name,
                points[0].keys().map(|name| (name.as_str(), ())),
            )?;
            let values: IndexMap<&str, ()> =
                points.iter().map(|point| (point[name].as_str(), ())).collect();
            origin.find(key, &format!("value of `{name}`:"), value, values)?;
        }
        Ok(())
    }
}

/// The arrays under `[sweep]` by their dotted keys, whether or not these were written in quotes.
fn axes<'a>(prefix: &str, part: &Document<'a>) -> Vec<(String, Document<'a>)> {
    let below = |(key, part): (String, Document<'a>)| match part.node.get_ref().is_table() {
        true => axes(&format!("{prefix}{key}."), &part),
        false => vec![(format!("{prefix}{key}"), part)],
    };
    part.entries().into_iter().flat_map(below).collect()
}

/// The document as it reads at each combination of swept values; the last key varies fastest.
/// Only keys in the `sections` can be swept.
pub(crate) fn expand<'a>(
    document: &Document<'a>,
    overrides: &[String],
    sections: &[&str],
) -> Result<Vec<(Point, Document<'a>)>> {
    let mut variants = vec![(Point::new(), document.clone())];
    let mut targets = Vec::new();
    for (key, list) in document.get("sweep").iter().flat_map(|sweep| axes("", sweep)) {
        let ensure = |holds: bool, problem: String| list.origin().ensure(holds, "", problem);
        let (path, items): (Vec<&str>, _) = (key.split('.').collect(), list.items());
        let values = items.iter().map(|item| Ok(text(&item.read::<toml::Value>()?.value)));
        let values: Vec<String> = values.collect::<Result<_>>()?;
        ensure(
            path.len() >= 3 && sections.contains(&path[0]),
            format!("`{key}` is no parameter of a step; write it like \"gas.h.max_units\""),
        )?;
        ensure(!items.is_empty(), format!("`{key}` needs a list of values, such as [10, 20]"))?;
        ensure(
            variants.len() * items.len() <= MAX_POINTS,
            format!("the sweep has more than {MAX_POINTS} combinations; split it"),
        )?;
        ensure(
            (1..values.len()).all(|index| !values[..index].contains(&values[index]))
                && !variants[0].0.contains_key(&key),
            format!("`{key}` has a value or a list twice; remove one"),
        )?;
        let names: Vec<String> = match (path[1], document.get(path[0])) {
            ("*", Some(section)) => section.entries().into_iter().map(|(name, _)| name).collect(),
            (name, _) => vec![name.to_owned()],
        };
        for name in &names {
            let target = [&[path[0], name], &path[2..]].concat().join(".");
            ensure(
                !targets.contains(&target),
                format!("two keys of the sweep set `{target}`; remove one"),
            )?;
            let is_set = overrides
                .iter()
                .any(|setting| setting.split('=').next().map(str::trim) == Some(&target));
            ensure(
                !is_set,
                format!(
                    "`{target}` is swept, so --set would do nothing; use --set 'sweep.{key}=[…]'"
                ),
            )?;
            targets.push(target);
        }
        let mut longer = Vec::new();
        for (point, variant) in &variants {
            for (item, value) in items.iter().zip(&values) {
                let (mut point, mut variant) = (point.clone(), variant.clone());
                point.insert(key.clone(), value.clone());
                for name in &names {
                    variant.set(&[&[path[0], name], &path[2..]].concat(), item.node.clone())?;
                }
                longer.push((point, variant));
            }
        }
        variants = longer;
    }
    Ok(variants)
}
