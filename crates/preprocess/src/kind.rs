/// What an input is taken for, which decides how it is prepared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Columns that measure different things. Gaps are filled, long tails shortened, scales made alike
    /// and categories weighed in.
    Table,
    /// Embeddings, principal components, pixels or coordinates. No single column is scaled.
    Vectors,
    /// Genes, words or species. Depth and variance are evened out, and the telling columns chosen.
    Counts,
    /// Free text. It is cleaned, and embedded by a model that knows its languages.
    Texts,
    /// Files of pictures, which are embedded.
    Photos,
    /// The numbers as they are, pictures by their pixels, and texts to embed as they are written.
    Plain,
}

impl numeric::Choice for Kind {
    fn names() -> Vec<(&'static str, Self)> {
        vec![
            ("table", Self::Table),
            ("vectors", Self::Vectors),
            ("counts", Self::Counts),
            ("texts", Self::Texts),
            ("photos", Self::Photos),
            ("plain", Self::Plain),
        ]
    }
}
