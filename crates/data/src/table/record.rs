use csv::StringRecord;

/// One row of a table, as text.
#[derive(Clone, Default)]
pub(crate) struct Record {
    pub(crate) fields: StringRecord,
    /// Where it starts; in a file without lines, its row.
    pub(crate) line: u64,
    pub(crate) line_breaks: u64,
}

impl Record {
    pub(crate) fn new(cells: impl IntoIterator<Item = impl AsRef<str>>, line: u64) -> Self {
        Self { fields: cells.into_iter().collect(), line, line_breaks: 0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.fields.len()
    }

    /// The length without empty cells at the end.
    pub(crate) fn filled_len(&self) -> usize {
        (0..self.len()).rfind(|&column| !self.cell(column).is_empty()).map_or(0, |last| last + 1)
    }

    /// A trimmed field; empty beyond the record's end.
    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &str {
        let field = self.fields.get(column).unwrap_or_default();
        let plain = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
        if plain(field.as_bytes().first()) && plain(field.as_bytes().last()) {
            return field;
        }
        let trimmed =
            field.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}'));
        // After `, ` the csv crate leaves a quote as it is.
        let unquoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        unquoted.filter(|_| field.starts_with(' ')).unwrap_or(trimmed)
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|column| self.cell(column))
    }

    /// A remark, unless it has the fields of a row.
    pub(crate) fn is_marked(&self) -> bool {
        self.cell(0).starts_with('#') || self.cell(0).starts_with("```")
    }

    /// NumPy writes `# ` before a header.
    pub(crate) fn without_mark(&self, spaced: bool) -> Self {
        let mut cells: Vec<&str> = self.cells().collect();
        match cells[0].strip_prefix("# ") {
            Some(rest) => cells[0] = rest,
            None if spaced && cells[0] == "#" => drop(cells.remove(0)),
            None => {}
        }
        Self { fields: cells.into(), ..*self }
    }
}
