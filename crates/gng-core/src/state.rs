//! The serialised form of a gas, kept apart so that the layout in memory is free to change.

use numeric::{Error, Matrix, Prototypes, Result, Rows};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::graph::Graph;
use crate::tallies::Tallies;
use crate::{Gas, GasParams};

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct State<P> {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    params: GasParams,
    steps: u64,
    prototypes: Vec<Vec<f32>>,
    tallies: Tallies,
    blank: P,
    edges: Vec<StoredEdge<P>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredEdge<P> {
    a: usize,
    b: usize,
    age: u32,
    payload: P,
}

/// Fails at the first field, before a newer layout can cause a less helpful error.
fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT_VERSION => Ok(FORMAT_VERSION),
        found => Err(de::Error::custom(Error::InvalidState(format!(
            "it has format version {found}, and this release reads version {FORMAT_VERSION}; upgrade gasmap"
        )))),
    }
}

fn ensure(holds: bool, problem: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::InvalidState(problem.to_owned())) }
}

impl<P> State<P> {
    fn into_gas(self) -> Result<Gas<P>> {
        let Self { params, steps, tallies, blank, edges, .. } = self;
        params.validate()?;
        let prototypes = Prototypes::restore(&Matrix::from_rows(&self.prototypes)?, params.metric)?;
        let units = prototypes.count();
        ensure(units <= params.max_units, "it has more units than `max_units`")?;
        ensure(steps <= u64::MAX / 2, "its step count is impossibly large")?;
        ensure(tallies.is_valid_for(units), "its errors and utilities do not fit its units")?;
        let ordered = edges.is_sorted_by(|x, y| (x.a, x.b) < (y.a, y.b));
        ensure(ordered, "its edges are repeated or out of order")?;
        let mut graph = Graph::new(units);
        for StoredEdge { a, b, age, payload } in edges {
            ensure(a < b && b < units, "an edge does not join two of its units")?;
            ensure(age <= params.max_edge_age, "an edge is older than `max_edge_age`")?;
            graph.connect(a, b, age, payload);
        }
        let joined = units == 2 || (0..units).all(|unit| graph.degree(unit) > 0);
        ensure(joined, "a unit has no edge")?;
        Ok(Gas { params, prototypes, graph, tallies, blank, steps })
    }
}

impl<P: Serialize> Serialize for Gas<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let edges =
            self.edges().map(|e| StoredEdge { a: e.a, b: e.b, age: e.age, payload: e.payload });
        State {
            version: FORMAT_VERSION,
            params: self.params.clone(),
            steps: self.steps,
            prototypes: self.prototypes.to_matrix().iter_rows().map(<[f32]>::to_vec).collect(),
            tallies: self.tallies.clone(),
            blank: &self.blank,
            edges: edges.collect(),
        }
        .serialize(serializer)
    }
}

impl<'de, P: Deserialize<'de>> Deserialize<'de> for Gas<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        State::deserialize(deserializer)?.into_gas().map_err(de::Error::custom)
    }
}
