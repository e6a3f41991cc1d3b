use numeric::{Observer, Result, require};

/// When a search ends: at the first of these that comes true.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stop {
    /// Pairs tried. Default no limit.
    pub max_tries: Option<u64>,
    /// Swaps made. Default no limit.
    pub max_updates: Option<u64>,
    /// Exact tries refused in a row. Default no limit.
    pub max_failures: Option<u64>,
    /// S has reached this. Default no such value.
    pub objective: Option<f64>,
    /// The share of tries that are accepted has fallen by this factor from one half, which is its
    /// value at a random start. Default 2,000.
    pub slowdown: f64,
}

impl Default for Stop {
    fn default() -> Self {
        Self {
            max_tries: None,
            max_updates: None,
            max_failures: None,
            objective: None,
            slowdown: 2000.0,
        }
    }
}

impl Stop {
    pub(crate) fn validate(&self) -> Result<()> {
        require((1.0..=1e9).contains(&self.slowdown), "slowdown", "from 1 to 1e9", self.slowdown)
    }

    /// Whether `updates` in `tries` is slow enough to stop.
    pub(crate) fn has_slowed(&self, tries: u64, updates: u64) -> bool {
        2.0 * self.slowdown * (updates as f64) < tries as f64
    }
}

/// How far a search has come, or came.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// 0 for the first search, then the number of the restart.
    pub restart: usize,
    /// Pairs tried in this search.
    pub tries: u64,
    /// Swaps made in this search.
    pub updates: u64,
    /// S.
    pub objective: f64,
}

/// Counts a search's work against its budget.
pub(crate) struct Meter<'a> {
    pub(crate) progress: Progress,
    pub(crate) stop: &'a Stop,
    pub(crate) observer: &'a dyn Observer,
}

impl Meter<'_> {
    /// The tries and the updates that may still be spent.
    pub(crate) fn remaining(&self) -> (u64, u64) {
        let left =
            |limit: Option<u64>, used| limit.map_or(u64::MAX, |limit| limit.saturating_sub(used));
        (
            left(self.stop.max_tries, self.progress.tries),
            left(self.stop.max_updates, self.progress.updates),
        )
    }

    pub(crate) fn may_go_on(&self) -> bool {
        let (tries, updates) = self.remaining();
        let is_enough = self.stop.objective.is_some_and(|enough| self.progress.objective >= enough);
        !is_enough && !self.observer.is_cancelled() && tries > 0 && updates > 0
    }

    pub(crate) fn record(&mut self, tries: u64, updates: u64, objective: f64) {
        self.progress.tries += tries;
        self.progress.updates += updates;
        self.progress.objective = objective;
    }
}
