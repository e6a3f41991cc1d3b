use numeric::{Matrix, Nearest, Prototypes, Query, Result, Rows};

use crate::graph::{Edge, Graph};
use crate::tallies::Tallies;
use crate::{GasParams, Payload, Visit};

/// Often enough that a value cannot decay from negligible to subnormal at the default rates.
const FLUSH_EVERY: u64 = 256;

/// A growing neural gas whose edges carry a payload `P`.
///
/// Units are numbered from 0. A new unit comes last; when one is removed, the later ones move
/// down. The gas implements `Serialize` and `Deserialize`, and checks what it reads. A text format
/// must print floats without loss for a resumed run to be exact (`float_roundtrip` in serde_json).
#[derive(Clone, Debug)]
pub struct Gas<P = ()> {
    pub(crate) params: GasParams,
    pub(crate) prototypes: Prototypes,
    pub(crate) graph: Graph<P>,
    pub(crate) tallies: Tallies,
    pub(crate) blank: P,
    pub(crate) steps: u64,
}

/// Equal gases go on alike.
impl<P: PartialEq> PartialEq for Gas<P> {
    fn eq(&self, other: &Self) -> bool {
        (&self.params, &self.prototypes, self.steps)
            == (&other.params, &other.prototypes, other.steps)
            && (&self.tallies, &self.blank) == (&other.tallies, &other.blank)
            && self.edges().eq(other.edges())
    }
}

impl<P> Gas<P> {
    /// The settings.
    pub fn params(&self) -> &GasParams {
        &self.params
    }

    /// The payload that each new edge starts with.
    pub fn blank(&self) -> &P {
        &self.blank
    }

    /// The number of units.
    pub fn units(&self) -> usize {
        self.prototypes.count()
    }

    /// The inputs seen so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The units' vectors, which also find the two nearest units for any rows.
    pub fn prototypes(&self) -> &Prototypes {
        &self.prototypes
    }

    /// All edges, ordered by their ends.
    pub fn edges(&self) -> impl Iterator<Item = Edge<'_, P>> {
        self.graph.edges()
    }

    /// A unit's neighbours in rising order. Panics if there is no such unit.
    pub fn neighbors(&self, unit: usize) -> impl ExactSizeIterator<Item = usize> {
        self.graph.neighbors(unit)
    }

    /// A unit's decayed sum of squared distances (e). Panics if there is no such unit.
    pub fn error(&self, unit: usize) -> f64 {
        self.tallies.error(unit)
    }
}

impl<P: Payload> Gas<P> {
    /// Starts from two given prototypes, such as the first two inputs of a stream.
    pub fn new(params: GasParams, first: &[f32], second: &[f32], blank: P) -> Result<Self> {
        Self::from_pair(params, &Matrix::from_rows(&[first, second])?, blank)
    }

    pub(crate) fn from_pair(params: GasParams, pair: &dyn Rows, blank: P) -> Result<Self> {
        params.validate()?;
        let prototypes = Prototypes::new(pair, params.metric)?;
        Ok(Self {
            params,
            prototypes,
            graph: Graph::new(2),
            tallies: Tallies::new(2),
            blank,
            steps: 0,
        })
    }

    /// Learns from one input. A refused input leaves the gas as it was.
    pub fn learn(&mut self, input: &[f32]) -> Result<()> {
        let mut query = self.prototypes.query();
        query.set(input)?;
        self.step(&query, self.prototypes.nearest_to(&query), &mut Vec::new());
        Ok(())
    }

    /// The paper's steps after the search. Fills `moved` with the winner's neighbours, and returns
    /// whether a unit has gone.
    pub(crate) fn step(&mut self, input: &Query, nearest: Nearest, moved: &mut Vec<usize>) -> bool {
        let params = &self.params;
        let winner = nearest.winner;

        let mut expired = Vec::new();
        self.graph
            .refresh((winner, nearest.runner_up), params.max_edge_age, &self.blank, &mut expired)
            .observe(&Visit::new(&self.prototypes, nearest));

        let [error, next_error] = [nearest.winner_distance, nearest.runner_up_distance]
            .map(|distance| f64::from(distance) * f64::from(distance));
        self.tallies.add(winner, error, next_error - error);

        self.prototypes.move_toward([winner], input, params.winner_rate);
        moved.clear();
        moved.extend(self.graph.neighbors(winner));
        self.prototypes.move_toward(moved.iter().copied(), input, params.neighbor_rate);

        let units = self.units();
        if !expired.is_empty() {
            self.cut(winner, &expired);
        }
        self.steps += 1;
        let insertion_due = self.steps.is_multiple_of(self.params.insert_every);
        if insertion_due {
            self.remove_useless_unit();
        }
        let has_lost = self.units() != units;
        if insertion_due {
            self.insert_unit();
        }
        self.tallies.decay(self.params.error_decay);
        if self.steps.is_multiple_of(FLUSH_EVERY) {
            self.prototypes.flush_negligible();
        }
        has_lost
    }

    /// Removes the edges from `unit` to `neighbors`, and every unit left without an edge.
    fn cut(&mut self, unit: usize, neighbors: &[usize]) {
        for &neighbor in neighbors {
            self.graph.disconnect(unit, neighbor);
        }
        let touched = neighbors.iter().copied().chain([unit]);
        let mut isolated: Vec<usize> = touched.filter(|&end| self.graph.degree(end) == 0).collect();
        isolated.sort_unstable();
        for &unit in isolated.iter().rev() {
            self.graph.remove_unit(unit);
            self.prototypes.remove(unit);
            self.tallies.remove(unit);
        }
    }

    fn remove_useless_unit(&mut self) {
        let Some(unit) = self.params.utility_factor.and_then(|k| self.tallies.useless(k)) else {
            return;
        };
        // If every edge ends at this unit, the whole gas would go with it.
        if self.edges().any(|edge| edge.a != unit && edge.b != unit) {
            self.cut(unit, &self.neighbors(unit).collect::<Vec<_>>());
        }
    }

    fn insert_unit(&mut self) {
        if self.units() >= self.params.max_units {
            return;
        }
        let worst = self.tallies.worst(0..self.units()).expect("a gas has two units");
        let partner = self.tallies.worst(self.neighbors(worst)).expect("every unit has an edge");
        let unit = self.prototypes.push_midpoint(worst, partner);
        self.graph.push_unit();
        self.graph.disconnect(worst, partner);
        self.graph.connect(worst, unit, 0, self.blank.clone());
        self.graph.connect(partner, unit, 0, self.blank.clone());
        self.tallies.split(worst, partner, self.params.insertion_error_factor);
    }
}
