/// An edge of a [`Network`](crate::Network).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Link {
    /// The two units.
    pub ends: [usize; 2],
    /// How boldly the edge is drawn, in [0, 1]. By default all edges look alike.
    pub weight: Option<f64>,
    /// Counts from the first end to the second, to draw on the edge. Default none.
    pub histogram: Vec<u64>,
}

impl Link {
    /// A plain edge.
    pub fn new(a: usize, b: usize) -> Self {
        Self { ends: [a, b], weight: None, histogram: Vec::new() }
    }
}
