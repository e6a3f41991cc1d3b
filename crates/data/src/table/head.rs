use super::record::Record;

/// What a file says of its columns, and its first rows.
pub(crate) struct Head<'a> {
    /// A column that a header leaves out is named by the empty string.
    pub(crate) names: &'a [String],
    pub(crate) has_header: bool,
    pub(crate) sample: &'a [Record],
    /// Whether each column's type is text, which is then no value whatever it looks like. It may be short.
    pub(crate) are_texts: Vec<bool>,
    /// How many of the first columns are known to be an index.
    pub(crate) index_columns: usize,
    /// Where the table starts; `None` in a file without lines.
    pub(crate) line: Option<u64>,
    /// Of delimited text, whose numbers may have any marks.
    pub(crate) delimiter: Option<u8>,
    /// Whether cells may have the apostrophe that keeps a spreadsheet from running them.
    pub(crate) is_guarded: bool,
    /// Whether it is a column of ids and one of vectors, whatever they look like.
    pub(crate) is_word_list: bool,
    /// Whether it is one column of texts to embed, likewise.
    pub(crate) is_text_list: bool,
}

impl<'a> Head<'a> {
    /// So many rows are enough for a sample.
    pub(crate) const SAMPLE_ROWS: usize = 200;

    /// Of a file with names and types, and without lines.
    pub(crate) fn typed(names: &'a [String], sample: &'a [Record], are_texts: Vec<bool>) -> Self {
        Self {
            names,
            has_header: true,
            sample,
            are_texts,
            index_columns: 0,
            line: None,
            delimiter: None,
            is_guarded: false,
            is_word_list: false,
            is_text_list: false,
        }
    }

    pub(super) fn is_text(&self, column: usize) -> bool {
        self.are_texts.get(column) == Some(&true)
    }
}
