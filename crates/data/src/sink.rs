//! Where every reader puts its rows: gathered into one source, or handed on in parts.

use std::path::Path;

use numeric::{Observer, Rows, SparseMatrix};

use crate::arrays::stack::Stack;
use crate::error::quoted;
use crate::limits::{MAX_ROWS, PART_ROWS, PART_TEXT_BYTES, PART_VALUES, beyond_limits};
use crate::table::{Head, Purpose, Record, Table};
use crate::thinning::Thinning;
use crate::{Error, ErrorKind, Note, ReadOptions, Result, Source, memory};

/// Parts leave room for vectors this long.
const EMBEDDED_WIDTH: usize = 1024;

enum Held {
    Nothing,
    Table(Box<Table>),
    Stack(Stack),
}

pub(crate) struct Sink<'a> {
    /// The input, which may be a folder of files.
    path: &'a Path,
    pub(crate) options: &'a ReadOptions,
    pub(crate) purpose: Purpose,
    pub(crate) observer: &'a dyn Observer,
    pub(crate) in_parts: bool,
    /// With it, a full part is thinned and not handed on.
    pub(crate) thinning: Option<Thinning<'a>>,
    /// They go with the next part.
    pub(crate) notes: Vec<Note>,
    /// Columns that the file's path gives to all its rows.
    pub(crate) constants: Vec<(String, String)>,
    pub(crate) is_partitioned: bool,
    /// Columns for an array's rows, from the same archive.
    pub(crate) beside: Option<Source>,
    /// The sheet of a workbook, and whether it has others.
    pub(crate) sheet: Option<(String, bool)>,
    held: Held,
    /// The rows that were handed on.
    done: usize,
    take: &'a mut dyn FnMut(Source) -> Result<()>,
}

impl<'a> Sink<'a> {
    pub(crate) fn new(
        path: &'a Path,
        options: &'a ReadOptions,
        purpose: Purpose,
        observer: &'a dyn Observer,
        take: &'a mut dyn FnMut(Source) -> Result<()>,
    ) -> Self {
        let (notes, constants, held) = (Vec::new(), Vec::new(), Held::Nothing);
        Self {
            path,
            options,
            purpose,
            observer,
            in_parts: false,
            thinning: None,
            notes,
            constants,
            is_partitioned: false,
            beside: None,
            sheet: None,
            held,
            done: 0,
            take,
        }
    }

    /// All that `fill` puts into a sink, as one source.
    pub(crate) fn whole(
        path: &Path,
        options: &ReadOptions,
        purpose: Purpose,
        observer: &dyn Observer,
        fill: impl FnOnce(&mut Sink<'_>) -> Result<()>,
    ) -> Result<Source> {
        let mut whole = None;
        let mut keep = |source| {
            whole = Some(source);
            Ok(())
        };
        let mut sink = Sink::new(path, options, purpose, observer, &mut keep);
        fill(&mut sink)?;
        sink.finish()?;
        Ok(whole.expect("a sink ends with a source or an error"))
    }

    /// A table without values, from one or more columns: their names, their cells, and whether each is text.
    pub(crate) fn metadata_of(
        &self,
        path: &Path,
        (names, columns, are_texts): (&[String], &[Vec<String>], Vec<bool>),
        options: &ReadOptions,
    ) -> Result<Source> {
        let mut records = (0..columns[0].len())
            .map(|row| Record::new(columns.iter().map(|cells| &cells[row]), row as u64));
        Sink::whole(path, options, Purpose::Metadata, self.observer, |sink| {
            let sample = Vec::from_iter(records.clone().take(Head::SAMPLE_ROWS));
            sink.begin_table(path, &Head::typed(names, &sample, are_texts))?;
            records.try_for_each(|record| sink.push(&record))
        })
    }

    pub(crate) fn is_shard(&self, file: &Path) -> bool {
        file != self.path
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.observer.check().map_err(|error| Error::of_method(self.path, &error))
    }

    /// Refuses a file that says it has more than can be held.
    pub(crate) fn expect(
        &self,
        file: &Path,
        [rows, columns]: [usize; 2],
        bytes: usize,
    ) -> Result<()> {
        if let Some((problem, remedy)) =
            beyond_limits(if self.in_parts { 0 } else { rows }, columns)
        {
            let is_long = rows > MAX_ROWS && !self.in_parts;
            let kind = if is_long { ErrorKind::OutOfMemory } else { ErrorKind::BadInput };
            return Err(Error::new(file, problem, remedy).of_kind(kind));
        }
        if self.in_parts { Ok(()) } else { memory::require(bytes, file) }
    }

    /// A shard's notes say its name. Of those that are no warnings, the first few are enough.
    pub(crate) fn add_notes(&mut self, file: &Path, notes: Vec<Note>) {
        for mut note in notes {
            if let Some(name) = file.strip_prefix(self.path).ok().filter(|_| file != self.path) {
                note.text = format!("in {}, {}", name.display(), note.text);
            }
            if note.remedy.is_some() || self.notes.len() < 12 {
                self.notes.push(note);
            }
        }
    }

    /// Says which sheet a fault is in, if it is in one.
    pub(crate) fn in_sheet(&self, mut error: Error) -> Error {
        if let Some((name, has_others)) = self.sheet.as_ref().filter(|_| {
            error.kind == ErrorKind::BadInput && !error.problem.starts_with("in the sheet")
        }) {
            error.problem = format!("in the sheet {}, {}", quoted(name), error.problem);
            error.remedy += if *has_others { "; or choose another with `sheet`" } else { "" };
        }
        error
    }

    fn unlike(file: &Path) -> Error {
        Error::new(
            file,
            "it is another kind of file than those before it",
            "keep one kind in the folder",
        )
    }

    /// Starts a file's table, or goes on with more columns.
    pub(crate) fn begin_table(&mut self, file: &Path, head: &Head<'_>) -> Result<()> {
        match &mut self.held {
            Held::Nothing => {
                let table = Table::new(file, head, &self.constants, self.options, self.purpose)?;
                self.held = Held::Table(Box::new(table));
                Ok(())
            }
            Held::Table(table) => table.go_on(file, head, &self.constants),
            Held::Stack(_) => Err(Self::unlike(file)),
        }
    }

    #[cfg(feature = "parquet")]
    pub(crate) fn has_begun(&self) -> bool {
        !matches!(self.held, Held::Nothing)
    }

    pub(crate) fn table(&mut self) -> &mut Table {
        let Held::Table(table) = &mut self.held else { unreachable!("a table was begun") };
        table
    }

    pub(crate) fn push(&mut self, record: &Record) -> Result<()> {
        self.room()?;
        self.table().push(record)
    }

    /// Starts a file's array, whose rows have this shape.
    pub(crate) fn begin_array(&mut self, file: &Path, shape: &[usize]) -> Result<()> {
        match &mut self.held {
            Held::Nothing => self.held = Held::Stack(Stack::new(shape, self.is_shard(file))),
            Held::Table(_) => return Err(Self::unlike(file)),
            Held::Stack(_) => {}
        }
        self.stack().begin(file, shape)
    }

    pub(crate) fn stack(&mut self) -> &mut Stack {
        let Held::Stack(stack) = &mut self.held else { unreachable!("an array was begun") };
        stack
    }

    /// The rows of a part depend on the data alone, and not on its files or on the machine.
    fn part_rows(&self, columns: usize) -> usize {
        if self.in_parts { (PART_VALUES / columns.max(1)).clamp(1, PART_ROWS) } else { MAX_ROWS }
    }

    /// The rows that are held, the values that each will have, and the bytes of their texts.
    fn load(&self) -> (usize, usize, usize) {
        match &self.held {
            Held::Table(table) if !self.in_parts => (table.rows(), 0, 0),
            Held::Table(table) if self.options.embedded.is_some() || !table.embedded.is_empty() => {
                (table.rows(), EMBEDDED_WIDTH, table.text_bytes())
            }
            Held::Table(table) => (table.rows(), table.width(), table.text_bytes()),
            Held::Stack(stack) => (stack.rows(), stack.columns(), 0),
            Held::Nothing => (0, 0, 0),
        }
    }

    fn thin(&mut self) {
        let (rows, columns, _) = self.load();
        let Some(staying) = self.thinning.as_mut().map(|own| own.thin(rows, columns)) else {
            return;
        };
        match &mut self.held {
            Held::Table(table) => table.keep_rows(&staying),
            Held::Stack(stack) => stack.keep_rows(&staying),
            Held::Nothing => {}
        }
    }

    /// How many more rows may be added, which is at least one. A full part is handed on first.
    pub(crate) fn room(&mut self) -> Result<usize> {
        let (rows, columns, text) = self.load();
        let most = self.part_rows(columns);
        if let Some(new) = self.thinning.as_ref().map(|own| rows - own.kept.len()) {
            if new >= most {
                self.thin();
            }
            return Ok(most - new % most);
        }
        if rows < most && (!self.in_parts || text < PART_TEXT_BYTES) {
            return Ok(most - rows);
        }
        if let Some((problem, remedy)) = beyond_limits(rows + 1, 0) {
            return Err(Error::new(self.path, problem, remedy).of_kind(ErrorKind::OutOfMemory));
        }
        self.hand_on(false).map(|()| most)
    }

    pub(crate) fn push_sparse(&mut self, matrix: SparseMatrix) -> Result<()> {
        let (rows, most) = (matrix.rows(), self.part_rows(matrix.columns()));
        if rows <= most || self.thinning.is_some() {
            return self.push_whole(Source::new(self.path, matrix));
        }
        (0..rows).step_by(most).try_for_each(|first| {
            let part = Source::new(self.path, matrix.slice_rows(first..rows.min(first + most)));
            self.emit_array(part, first + most >= rows)
        })
    }

    /// For an input that is no table, and that comes in one piece.
    pub(crate) fn push_whole(&mut self, source: Source) -> Result<()> {
        if self.thinning.is_some() {
            let problem = "sparse matrices, cells and pictures can only be read whole";
            return Err(
                Error::new(self.path, problem, "leave out `sample`").of_kind(ErrorKind::BadSetting)
            );
        }
        self.emit_array(source, true)
    }

    fn emit_array(&mut self, mut source: Source, is_last: bool) -> Result<()> {
        let Some(beside) = &self.beside else {
            return self.emit(source.with_options(self.options)?, is_last);
        };
        source = source.with_options(&self.options.for_values())?;
        let rows = match &self.thinning {
            Some(own) => own.kept.clone(),
            None => Vec::from_iter(self.done..self.done + source.len),
        };
        source.adopt(beside, &Vec::from_iter(rows.into_iter().map(Some)));
        self.emit(source, is_last)
    }

    fn emit(&mut self, mut source: Source, is_last: bool) -> Result<()> {
        (source.first_row, source.is_last) = (self.done, is_last);
        source.is_partitioned = self.is_partitioned;
        self.done += source.len;
        source.notes.append(&mut self.notes);
        source.check_magnitudes()?;
        source.show_as(self.options.image_size)?;
        (self.take)(source)
    }

    fn hand_on(&mut self, is_last: bool) -> Result<()> {
        match &mut self.held {
            Held::Table(table) => {
                let source =
                    table.take(self.path, is_last).map_err(|error| self.in_sheet(error))?;
                self.emit(source, is_last)
            }
            Held::Stack(stack) => {
                let source = stack.take(self.path);
                self.emit_array(source, is_last)
            }
            Held::Nothing if self.done > 0 => Ok(()),
            Held::Nothing => {
                Err(Error::new(self.path, "it has no rows", "give it at least one row"))
            }
        }
    }

    pub(crate) fn finish(&mut self) -> Result<()> {
        self.thin();
        self.hand_on(true)
    }
}
