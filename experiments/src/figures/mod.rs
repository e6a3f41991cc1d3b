//! Figures: what a config asks for, and the panels that show it.

mod curve;
mod entries;
mod graph;
mod map;
mod panel;
mod tiles;

use indexmap::IndexMap;
use plots::Figure;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use self::panel::{PanelSpec, Scene};
use crate::config::{Document, Located};
use crate::error::Result;
use crate::plan::Plan;
use crate::run::Run;
use crate::tables::{Table, TableSpecs};

type PanelReader = fn(&Document<'_>) -> Result<Located<Box<dyn PanelSpec>>>;

/// A panel's kind is the one of these keys that it has.
const PANEL_KINDS: &[(&str, PanelReader)] = &[
    ("graph", read_panel::<graph::GraphPanel>),
    ("entries", read_panel::<entries::EntriesPanel>),
    ("curve", read_panel::<curve::CurvePanel>),
    ("map", read_panel::<map::MapPanel>),
];

fn read_panel<T: PanelSpec + DeserializeOwned + 'static>(
    part: &Document<'_>,
) -> Result<Located<Box<dyn PanelSpec>>> {
    let Located { value, origin } = part.read::<T>()?;
    Ok(Located { value: Box::new(value), origin })
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Head {
    title: Option<String>,
    caption: Option<String>,
    seed: Option<u64>,
    columns: Option<usize>,
    panel_size: Option<[u32; 2]>,
    panels: Vec<IgnoredAny>,
}

/// A `[figure.NAME]` table.
#[derive(Debug)]
pub(crate) struct FigureSpec {
    head: Located<Head>,
    panels: Vec<Located<Box<dyn PanelSpec>>>,
}

impl FigureSpec {
    pub(crate) fn read(part: &Document<'_>) -> Result<Self> {
        let head = part.read::<Head>()?;
        head.origin.ensure(!head.panels.is_empty(), "panels", "`panels` is empty; add one")?;
        let panel = |part: Document<'_>| {
            let keys: Vec<String> = part.entries().into_iter().map(|(key, _)| key).collect();
            let kind = keys
                .iter()
                .find(|key| PANEL_KINDS.iter().any(|(kind, _)| kind == key))
                .or(keys.first());
            part.origin().find(
                "",
                "kind of panel",
                kind.map_or("", String::as_str),
                PANEL_KINDS.iter().copied(),
            )?(&part)
        };
        Ok(Self {
            head,
            panels: part
                .get("panels")
                .iter()
                .flat_map(Document::items)
                .map(panel)
                .collect::<Result<_>>()?,
        })
    }

    fn frame(&self, plan: &Plan) -> Figure {
        let mut figure = Figure::new(self.head.title.as_ref().unwrap_or(&plan.title), Vec::new());
        figure.caption = self.head.caption.clone().unwrap_or_default();
        figure.columns = self.head.columns.unwrap_or(figure.columns);
        figure.panel_size = self.head.panel_size.unwrap_or(figure.panel_size);
        figure
    }

    pub(crate) fn check(&self, plan: &Plan, tables: &TableSpecs) -> Result<()> {
        let (origin, frame) = (&self.head.origin, self.frame(plan));
        let known_seed = self.head.seed.is_none_or(|seed| plan.seeds.contains(&seed));
        origin.ensure(
            known_seed,
            "seed",
            format!("`seed` must be one of `seeds`, {:?}", plan.seeds),
        )?;
        origin.ensure(frame.columns > 0, "columns", "`columns` must be at least 1")?;
        Figure::check_size(self.panels.len(), frame.columns, frame.panel_size)
            .map_err(|error| origin.error("panel_size", error))?;
        self.panels.iter().try_for_each(|panel| panel.check(plan, tables, &panel.origin))
    }

    pub(crate) fn check_data(&self, run: Run<'_>) -> Result<()> {
        self.panels.iter().try_for_each(|panel| panel.check_data(run, &panel.origin))
    }

    /// The figure as PNG and as SVG.
    pub(crate) fn draw(
        &self,
        run: Run<'_>,
        tables: &IndexMap<String, Table>,
    ) -> Result<[Vec<u8>; 2]> {
        let scene = Scene { run, tables, seed: self.head.seed.unwrap_or(run.plan.seeds[0]) };
        let mut figure = self.frame(run.plan);
        figure.panels = self
            .panels
            .iter()
            .map(|panel| panel.draw(&scene, &panel.origin))
            .collect::<Result<_>>()?;
        let (png, svg) = rayon::join(|| figure.png(), || figure.svg());
        png.and_then(|png| Ok([png, svg?.into_bytes()]))
            .map_err(|error| self.head.origin.error("panels", error))
    }
}
