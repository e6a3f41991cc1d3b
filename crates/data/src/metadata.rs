//! A table of more columns for an input's rows.

use std::collections::HashSet;
use std::path::Path;

use numeric::Observer;

use crate::error::quoted;
use crate::key::key;
use crate::table::Purpose;
use crate::{Carried, Error, Note, ReadOptions, Result, Source, Supply, TextColumn};

const SAME_IDS: &str =
    "check that both files have the same ids, or name their column in `id_column`";

impl Source {
    /// Takes on the other's columns at the given rows; its ids and labels only if there are none yet.
    pub(crate) fn adopt(&mut self, other: &Self, rows: &[Option<usize>]) {
        let select = |column: &TextColumn| column.select(rows);
        let own = Vec::from_iter(
            self.ids.iter().chain(&self.label).chain(&self.texts).map(|column| column.name.clone()),
        );
        let mut more = Vec::new();
        match (other.ids.as_ref().filter(|ids| ids.are_real_ids()), &self.ids) {
            (Some(ids), Some(own)) if own.are_real_ids() => {
                more.extend((!other.are_ids_guessed() && !ids.name.is_empty()).then(|| select(ids)))
            }
            (Some(ids), _) => self.ids = Some(select(ids)),
            (None, _) => {}
        }
        match &self.label {
            Some(_) => more.extend(other.label.as_ref().map(select)),
            None => self.label = other.label.as_ref().map(select),
        }
        // The key of the join, and any other column that both files have alike, is there already.
        let repeats = |source: &Self, new: &TextColumn| {
            let ids = source.ids.iter().filter(|ids| own.contains(&ids.name));
            ids.clone().any(|ids| ids.cells == new.cells)
                && (own.contains(&new.name)
                    || other.ids.as_ref().is_some_and(|ids| ids.name == new.name))
                || source
                    .label
                    .iter()
                    .chain(&source.texts)
                    .any(|old| old.name == new.name && old.cells == new.cells)
        };
        more.retain(|new| !repeats(self, new));
        self.texts.append(&mut more);
        let before = self.texts.len();
        for new in other.texts.iter().map(select) {
            self.texts.extend((!repeats(self, &new)).then_some(new));
        }
        for mut new in other.numbers.iter().map(|column| column.select(rows)) {
            new.after = new.after.saturating_add(before);
            if !self.numbers.iter().any(|old| old.name == new.name && old.cells == new.cells) {
                self.numbers.push(new);
            }
        }
    }

    /// The column of a table that holds this input's ids: one that is named so, or else any that has them.
    fn key_in(&self, table: &Self) -> Option<TextColumn> {
        let own = self.ids.as_ref().filter(|ids| ids.are_real_ids())?;
        let known = HashSet::<_>::from_iter(own.cells.iter().map(|id| key(id)));
        let count = |column: Carried<'_>| {
            let cells = (0..table.len).map(|row| key(column.text(row)));
            HashSet::<_>::from_iter(cells.filter(|cell| known.contains(cell))).len()
        };
        let named =
            table.ids.as_ref().filter(|ids| !ids.name.is_empty() && !table.are_ids_guessed());
        let same_name = table.column_named(&own.name).filter(|_| !own.name.is_empty());
        let given = same_name.or_else(|| named.cloned());
        if given.as_ref().is_some_and(|given| count(Carried::Texts(given)) > 0) {
            return given;
        }
        let real = table.ids.iter().filter(|ids| ids.are_real_ids()).map(Carried::Texts);
        // Small numbers meet by chance, so of those all must.
        let holds_them = |column: &Carried<'_>| match column {
            Carried::Texts(texts) if !texts.name.is_empty() => 2 * count(*column) > known.len(),
            _ => count(*column) == known.len(),
        };
        let found = real.chain(table.carried()).find(holds_them).map(|column| {
            TextColumn::new(
                column.name(),
                (0..table.len).map(|row| column.text(row).to_owned()).collect(),
            )
        });
        found.or(given.filter(|_| !self.are_ids_guessed() && !own.name.is_empty()))
    }

    /// A warning if a table that is joined in order may have been meant otherwise.
    fn doubt_of_order(&self, table: &Self) -> Option<Note> {
        let ids = table.ids.as_ref().filter(|ids| !ids.name.is_empty())?;
        let mut numbers: Vec<usize> =
            ids.cells.iter().map(|id| id.parse().ok()).collect::<Option<_>>()?;
        let is_shuffled = !numbers.is_sorted();
        numbers.sort_unstable();
        let file = table.path.file_name().unwrap_or_default().display();
        let text = format!(
            "{file} is joined in order, though its ids could be the rows' numbers in another order"
        );
        (is_shuffled && numbers.into_iter().eq(0..self.len))
            .then(|| Note::warning(text, "if they are, sort it by them"))
    }

    /// Each row's row in a table of metadata: by id where both have ids, and else in order.
    fn rows_in(&mut self, table: &Self, path: &Path) -> Result<Vec<Option<usize>>> {
        let file = path.file_name().unwrap_or_default().display();
        let Some(key) = self.key_in(table) else {
            table.check_order(&self.path)?;
            self.notes.push(
                self.doubt_of_order(table)
                    .unwrap_or_else(|| Note::info(format!("{file} is joined in order"))),
            );
            return self.join(None, table.len, path);
        };
        if self.ids.as_ref().is_some_and(|own| own.cells == key.cells) {
            return self.join(Some(&key), table.len, path);
        }
        let found = self.rows_of(&key, path)?;
        let mut rows = vec![None; self.len];
        found
            .iter()
            .enumerate()
            .for_each(|(other, row)| row.iter().for_each(|&row| rows[row] = Some(other)));
        if let Some(first) = rows.iter().position(Option::is_none) {
            let (count, id) =
                (rows.iter().filter(|row| row.is_none()).count(), quoted(&self.id(first)));
            let problem = format!(
                "it has no row for {count} of the {} ids of {}, such as {id}",
                self.len,
                self.path.display()
            );
            return Err(Error::new(path, problem, SAME_IDS));
        }
        if let Some(first) = found.iter().position(Option::is_none) {
            let (count, id) = (table.len - self.len, quoted(&key.cells[first]));
            let text = format!(
                "{count} of the {} rows of {file} are not used, as the input lacks their ids, such as {id}",
                table.len
            );
            self.notes.push(Note::warning(text, "check that this is meant"));
        }
        Ok(rows)
    }

    /// Reads a table that has no values. Of the `options`, which are the input's, those apply that name
    /// columns and that this table has, and the encoding.
    pub(crate) fn read_table(
        path: &Path,
        options: &ReadOptions,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let table = Supply::Path(path).read_for(
            Purpose::Metadata,
            &options.for_metadata().for_values(),
            observer,
        )?;
        if !table.columns.is_empty() {
            return Err(Error::new(
                path,
                "it is an array, and no table",
                "give a table with a header",
            ));
        }
        Ok(table)
    }

    /// Carries along all columns of a [table](Self::read_table).
    pub(crate) fn add_metadata(&mut self, table: &Self) -> Result<()> {
        let rows = self.rows_in(table, &table.path)?;
        let file = table.path.file_name().unwrap_or_default().display();
        self.notes.extend(
            table
                .notes
                .iter()
                .map(|note| Note { text: format!("in {file}, {}", note.text), ..note.clone() }),
        );
        self.adopt(table, &rows);
        Ok(())
    }

    /// The column of this name that is no value, as text.
    pub fn column_named(&self, name: &str) -> Option<TextColumn> {
        let is_it = |own: &String| own.to_lowercase() == name.to_lowercase();
        let text = self
            .ids
            .iter()
            .chain(&self.label)
            .chain(&self.texts)
            .find(|column| is_it(&column.name));
        text.cloned().or_else(|| {
            Some(self.numbers.iter().find(|column| is_it(&column.name))?.clone().into_texts())
        })
    }

    /// The rows so far without their values and texts, to which other files can be joined before the
    /// input is read again. `part` follows them.
    pub(crate) fn outline(earlier: Option<Self>, part: &Self) -> Self {
        let mut all =
            earlier.unwrap_or_else(|| Self::new(&part.path, numeric::Matrix::<f32>::zeros(0, 0)));
        (all.len, all.is_partitioned) = (all.len + part.len, part.is_partitioned);
        if let Some(ids) = &part.ids {
            all.ids
                .get_or_insert_with(|| TextColumn::new(&ids.name, Vec::new()))
                .cells
                .extend_from_slice(&ids.cells);
        }
        all
    }

    /// Gives some `rows` the columns that were joined to their [outline](Self::outline).
    pub(crate) fn fill_from(
        &mut self,
        outline: &Self,
        rows: &[usize],
        has_new_ids: bool,
    ) -> Result<()> {
        if rows.last() >= Some(&outline.len) {
            return Err(Error::new(
                &self.path,
                "it grew while it was read",
                "wait until it is whole",
            ));
        }
        let old_ids = self.ids.take_if(|_| has_new_ids).filter(|old| !old.name.is_empty());
        self.texts
            .extend(old_ids.into_iter().chain(self.label.take_if(|_| outline.label.is_some())));
        self.adopt(outline, &Vec::from_iter(rows.iter().copied().map(Some)));
        Ok(())
    }
}
