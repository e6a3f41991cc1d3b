//! Sparse matrices, which stay sparse. Their values are held as `f32`.

pub(crate) mod limits;
pub(crate) mod market;
pub(crate) mod scipy;
