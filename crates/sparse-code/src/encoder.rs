use lish::HistogramGraph;
use numeric::{Result, Rows};

use crate::Codes;

/// What a graph gives out for an input. Each depends only on the input's nearest unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// 1 at the unit, and the edge's strength at each neighbour.
    #[default]
    Relaxed,
    /// 1 at the unit.
    OneHot,
    /// The unit's prototype.
    Prototype,
}

impl numeric::Choice for Output {
    fn names() -> Vec<(&'static str, Self)> {
        vec![("relaxed", Self::Relaxed), ("one_hot", Self::OneHot), ("prototype", Self::Prototype)]
    }
}

/// Turns rows into codes by a frozen graph.
#[derive(Clone, Debug, PartialEq)]
pub struct Encoder {
    graph: HistogramGraph,
    unit_codes: Codes,
}

impl Encoder {
    /// Works out the code of every unit.
    pub fn new(graph: HistogramGraph, output: Output) -> Self {
        let units = graph.units();
        let mut entries: Vec<Vec<(usize, f32)>> =
            (0..units).map(|unit| vec![(unit, 1.0)]).collect();
        let mut columns = units;
        match output {
            Output::OneHot => {}
            Output::Relaxed => {
                for edge in graph.edges() {
                    let strength = edge.histogram.strength() as f32;
                    entries[edge.a].push((edge.b, strength));
                    entries[edge.b].push((edge.a, strength));
                }
            }
            Output::Prototype => {
                columns = graph.prototypes().columns();
                for (unit, entries) in entries.iter_mut().enumerate() {
                    *entries = graph.prototypes().row(unit).iter().copied().enumerate().collect();
                }
            }
        }
        let mut unit_codes = Codes::empty(columns);
        for mut entries in entries {
            entries.sort_by_key(|&(column, _)| column);
            unit_codes.push(entries);
        }
        Self { graph, unit_codes }
    }

    /// The graph that the codes come from.
    pub fn graph(&self) -> &HistogramGraph {
        &self.graph
    }

    /// One row for each unit: the code of every input that it wins.
    pub fn unit_codes(&self) -> &Codes {
        &self.unit_codes
    }

    /// The code of every row. A row gets the same code alone as in a batch.
    pub fn encode(&self, data: &dyn Rows) -> Result<Codes> {
        let nearest = self.graph.prototypes().nearest(data)?;
        Ok(self.unit_codes.select_rows(&Vec::from_iter(nearest.iter().map(|found| found.winner))))
    }
}
