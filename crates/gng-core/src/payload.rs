use numeric::{Nearest, Prototypes};

/// What an edge records about the inputs that fall on it. `()` records nothing.
///
/// Each new edge starts with a clone of the blank payload that the gas was made with, and loses
/// its payload when it is removed.
pub trait Payload: Clone {
    /// Called when the edge joins an input's two nearest units, before either moves.
    fn observe(&mut self, visit: &Visit<'_>);
}

impl Payload for () {
    fn observe(&mut self, _: &Visit<'_>) {}
}

/// An input's place relative to the edge between its two nearest units.
///
/// An edge's end `a` is the unit with the lower index, and stays so for the edge's whole life.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Visit<'a> {
    /// The two units and their distances from the input.
    pub nearest: Nearest,
    /// All prototypes, as the input found them.
    pub prototypes: &'a Prototypes,
}

impl<'a> Visit<'a> {
    /// Describes an input whose search in `prototypes` gave `nearest`.
    pub fn new(prototypes: &'a Prototypes, nearest: Nearest) -> Self {
        Self { nearest, prototypes }
    }
}
