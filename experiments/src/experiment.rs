use std::path::Path;

use indexmap::IndexMap;
use numeric::Device;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::claims::Claim;
use crate::config::{Document, Located, Named, Source, expand, one_or_many};
use crate::figures::FigureSpec;
use crate::plan::Plan;
use crate::steps::{Chain, SECTIONS};
use crate::tables::{TableSpec, TableSpecs};
use crate::{Error, Result};

/// The top level. Sections are read one table at a time, so only their kind is checked here.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "the fields make the keys known")]
struct Head {
    title: String,
    #[serde(default)]
    description: String,
    #[serde(default = "default_seeds", deserialize_with = "one_or_many")]
    seeds: Vec<u64>,
    #[serde(default)]
    device: Named<Device>,
    sweep: Option<toml::Table>,
    data: Option<toml::Table>,
    gas: Option<toml::Table>,
    pca: Option<toml::Table>,
    som: Option<toml::Table>,
    nerv: Option<toml::Table>,
    elmvis: Option<toml::Table>,
    atlas: Option<toml::Table>,
    kmeans: Option<toml::Table>,
    layout: Option<toml::Table>,
    table: Option<toml::Table>,
    figure: Option<toml::Table>,
    claim: Option<Vec<IgnoredAny>>,
}

fn default_seeds() -> Vec<u64> {
    vec![0]
}

/// A config whose keys, names and ranges have been checked.
#[derive(Debug)]
pub struct Experiment {
    pub(crate) plan: Plan,
    pub(crate) tables: TableSpecs,
    pub(crate) figures: IndexMap<String, FigureSpec>,
    pub(crate) claims: Vec<Located<Claim>>,
}

impl Experiment {
    /// Reads a config. Each override is `KEY=VALUE`, such as `gas.h.max_units=20`.
    pub fn load(path: &Path, overrides: &[String]) -> Result<Self> {
        let text = std::fs::read_to_string(path).map_err(|error| Error::file(path, error))?;
        Self::parse(&text, path, overrides)
    }

    /// Like [`load`](Self::load), for text. `path` names it in errors, and anchors its data files.
    pub fn parse(text: &str, path: &Path, overrides: &[String]) -> Result<Self> {
        let source = Source::new(path, text, overrides);
        let document = Document::parse(&source)?;
        let Located { value: Head { title, description, seeds, device, .. }, origin } =
            document.read()?;
        let distinct = (1..seeds.len()).all(|index| !seeds[..index].contains(&seeds[index]));
        origin.ensure(
            distinct,
            "seeds",
            "a seed stands twice, which would understate the spread; remove one",
        )?;

        let sections = Vec::from_iter(SECTIONS.iter().map(|section| section.0).chain(["data"]));
        let (points, variants): (Vec<_>, Vec<_>) =
            expand(&document, overrides, &sections)?.into_iter().unzip();
        let plan = Plan {
            path: path.to_owned(),
            overrides: overrides.to_vec(),
            title,
            description,
            seeds,
            device: Located { value: device.value, origin: origin.clone() },
            points,
            chains: variants.iter().map(Chain::read).collect::<Result<_>>()?,
        };
        let experiment = Self {
            plan,
            tables: document.section("table", Document::read)?,
            figures: document.section("figure", FigureSpec::read)?,
            claims: document
                .get("claim")
                .iter()
                .flat_map(Document::items)
                .map(|claim| claim.read())
                .collect::<Result<_>>()?,
        };
        let has_output = !experiment.tables.is_empty() || !experiment.figures.is_empty();
        origin.ensure(
            has_output,
            "",
            "the config produces nothing; add a [table.NAME] or a [figure.NAME]",
        )?;
        let Self { plan, tables, .. } = &experiment;
        tables.iter().try_for_each(|(name, table)| TableSpec::check(table, name, plan))?;
        experiment.figures.values().try_for_each(|figure| figure.check(plan, tables))?;
        experiment.claims.iter().try_for_each(|claim| Claim::check(claim, plan, tables))?;
        Ok(experiment)
    }

    /// The config's file name without its extension.
    pub fn name(&self) -> String {
        self.plan.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}
