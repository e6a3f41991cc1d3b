/// An undirected edge between two units, with `a < b`.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Edge<'a, P> {
    /// The end with the lower index.
    pub a: usize,
    /// The end with the higher index.
    pub b: usize,
    /// Inputs won by either end since the two were last an input's nearest units.
    pub age: u32,
    /// What the edge has recorded.
    pub payload: &'a P,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    unit: usize,
    slot: usize,
}

/// Adjacency lists over shared edge slots. Lists stay sorted, so that no order depends on history.
#[derive(Clone, Debug)]
pub(crate) struct Graph<P> {
    links: Vec<Vec<Link>>,
    ages: Vec<u32>,
    payloads: Vec<P>,
    free_slots: Vec<usize>,
}

impl<P> Graph<P> {
    pub(crate) fn new(units: usize) -> Self {
        Self { links: vec![Vec::new(); units], ages: vec![], payloads: vec![], free_slots: vec![] }
    }

    pub(crate) fn neighbors(&self, unit: usize) -> impl ExactSizeIterator<Item = usize> {
        self.links[unit].iter().map(|link| link.unit)
    }

    pub(crate) fn degree(&self, unit: usize) -> usize {
        self.links[unit].len()
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = Edge<'_, P>> {
        self.links.iter().enumerate().flat_map(move |(a, links)| {
            links.iter().filter(move |link| a < link.unit).map(move |&Link { unit: b, slot }| {
                Edge { a, b, age: self.ages[slot], payload: &self.payloads[slot] }
            })
        })
    }

    /// Joins two units that are not yet joined, and returns the edge's slot.
    pub(crate) fn connect(&mut self, a: usize, b: usize, age: u32, payload: P) -> usize {
        let slot = if let Some(slot) = self.free_slots.pop() {
            (self.ages[slot], self.payloads[slot]) = (age, payload);
            slot
        } else {
            self.ages.push(age);
            self.payloads.push(payload);
            self.ages.len() - 1
        };
        for (from, unit) in [(a, b), (b, a)] {
            let place = self.links[from].partition_point(|link| link.unit < unit);
            self.links[from].insert(place, Link { unit, slot });
        }
        slot
    }

    pub(crate) fn disconnect(&mut self, a: usize, b: usize) {
        self.free_slots
            .extend(self.links[a].iter().find(|link| link.unit == b).map(|link| link.slot));
        self.links[a].retain(|link| link.unit != b);
        self.links[b].retain(|link| link.unit != a);
    }

    /// Ages the winner's edges, then renews or makes the one to the runner-up and returns its
    /// payload. Neighbours whose edge is now older than `max_age` are pushed to `expired`.
    pub(crate) fn refresh(
        &mut self,
        (winner, runner_up): (usize, usize),
        max_age: u32,
        blank: &P,
        expired: &mut Vec<usize>,
    ) -> &mut P
    where
        P: Clone,
    {
        let mut renewed = None;
        for link in &self.links[winner] {
            let age = &mut self.ages[link.slot];
            *age = age.saturating_add(1);
            if link.unit == runner_up {
                renewed = Some(link.slot);
            } else if *age > max_age {
                expired.push(link.unit);
            }
        }
        let slot = renewed.unwrap_or_else(|| self.connect(winner, runner_up, 0, blank.clone()));
        self.ages[slot] = 0;
        &mut self.payloads[slot]
    }

    pub(crate) fn push_unit(&mut self) {
        self.links.push(Vec::new());
    }

    /// Removes a unit that has no edges. Later units move down, so each edge keeps its `a` end.
    pub(crate) fn remove_unit(&mut self, unit: usize) {
        self.links.remove(unit);
        for link in self.links.iter_mut().flatten() {
            link.unit -= usize::from(link.unit > unit);
        }
    }
}
