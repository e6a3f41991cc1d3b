//! An .h5ad file, as anndata has written it since its version 0.7.

use hdf5_pure::Dataset;
use numeric::Values;

use super::hdf5::Hdf5;
use super::names::made_unique;
use crate::error::{preview, quoted};
use crate::sink::Sink;
use crate::{Error, Genes, Note, Result, Source};

const RAW: &str = "raw/X";
/// The columns of `var` that hold symbols, in files whose genes are named by identifiers.
const SYMBOLS: [&str; 6] =
    ["feature_name", "gene_symbols", "gene_symbol", "gene_name", "gene_names", "symbol"];

struct AnnData<'a>(&'a Hdf5<'a>);

impl AnnData<'_> {
    fn word(&self, group: &str, name: &str) -> Result<Option<String>> {
        Ok(self.0.attribute(group, name)?.and_then(|own| own.as_str().map(str::to_owned)))
    }

    /// A column of a frame, with an empty cell for a missing one, and whether it holds texts.
    fn column(&self, frame: &str, name: &str) -> Result<(Vec<String>, bool)> {
        let (file, own) = (self.0, format!("{frame}/{name}"));
        let (parts, old) =
            (|part: &str| format!("{own}/{part}"), format!("{frame}/__categories/{name}"));
        let (categories, codes) = match file.is_group(&own) {
            true if file.has(&parts("codes")) => {
                (self.column(&own, "categories")?.0, parts("codes"))
            }
            true => {
                let (mut cells, are_texts) = file.texts(&parts("values"))?;
                let mask = file.list(&parts("mask"), Dataset::read_i8_rows)?;
                cells.iter_mut().zip(mask).filter(|own| own.1 != 0).for_each(|own| own.0.clear());
                return Ok((cells, are_texts));
            }
            false if file.has(&old) => (file.texts(&old)?.0, own.clone()),
            false => return file.texts(&own),
        };
        let cell = |code: i64| match usize::try_from(code) {
            Ok(code) => categories
                .get(code)
                .cloned()
                .ok_or_else(|| file.damaged(&own, "a code has no category")),
            Err(_) => Ok(String::new()),
        };
        let codes = file.list(&codes, Dataset::read_i64_rows)?;
        Ok((codes.into_iter().map(cell).collect::<Result<_>>()?, true))
    }

    /// A frame's index, with its name.
    fn index(&self, frame: &str) -> Result<(String, Vec<String>)> {
        let name = self.word(frame, "_index")?.unwrap_or_else(|| "_index".into());
        self.column(frame, &name).map(|own| (name, own.0))
    }

    fn names(&self, frame: &str) -> Result<Vec<String>> {
        let order = self.0.attribute(frame, "column-order")?;
        Ok(order.and_then(|own| own.as_strings().map(<[_]>::to_vec)).unwrap_or_default())
    }

    fn matrix(&self, name: &str, rows: usize) -> Result<Values> {
        let file = self.0;
        let values = if file.is_group(name) {
            let kind = self.word(name, "encoding-type")?.unwrap_or_default();
            let shape = file.attribute(name, "shape")?.and_then(|own| own.to_u64s());
            let ("csr_matrix" | "csc_matrix", Some(&[rows, columns])) = (&*kind, shape.as_deref())
            else {
                let problem = format!("{} is no matrix, but {}", quoted(name), quoted(&kind));
                return Err(Error::new(file.path, problem, "choose another with `array`"));
            };
            file.sparse(name, [rows as usize, columns as usize], kind == "csr_matrix")?.into()
        } else {
            file.dense(name)?
        };
        (values.rows() == rows)
            .then_some(values)
            .ok_or_else(|| file.damaged(name, format_args!("there are not {rows} rows, as in obs")))
    }

    /// The names of the columns of `X`, of a layer or of `raw`, whose symbols join the `genes`.
    fn genes(&self, matrix: &str, values: &Values, genes: &mut Genes) -> Result<Vec<String>> {
        let frame = if matrix == RAW { "raw/var" } else { "var" };
        let names = made_unique(self.index(frame)?.1);
        if names.len() != values.columns() {
            return Err(self
                .0
                .damaged(matrix, format_args!("the columns are not those of {frame}")));
        }
        let is_symbol = |name: &String| SYMBOLS.contains(&name.to_lowercase().as_str());
        if let Some(column) = self.names(frame)?.into_iter().find(is_symbol) {
            let symbols = names.iter().cloned().zip(self.column(frame, &column)?.0);
            genes.symbols.extend(symbols.filter(|own| !own.1.is_empty()));
        }
        Ok(names)
    }

    /// Where the array lies that is to give the values.
    fn chosen(&self, sink: &mut Sink<'_>) -> Result<String> {
        let mut all =
            Vec::from_iter(["X", RAW].into_iter().filter(|own| self.0.has(own)).map(String::from));
        for group in ["layers", "obsm"] {
            all.extend(self.0.members(group)?.into_iter().map(|own| format!("{group}/{own}")));
        }
        let short = |own: &'_ String| match &**own {
            RAW => "raw".to_owned(),
            own => own.split_once('/').map_or(own, |own| own.1).to_owned(),
        };
        let find = |wanted: &str| all.iter().find(|own| *own == wanted || short(own) == wanted);
        let expected = sink.options.expected_array.as_deref().filter(|own| find(own).is_some());
        let wanted = sink.options.array.as_deref().or(expected).unwrap_or("X");
        let listed = |but: &str| {
            preview(all.iter().filter(|own| *own != but).map(|own| quoted(&short(own))))
        };
        let Some(found) = find(wanted) else {
            let problem = format!("no array is named {}; it has {}", quoted(wanted), listed(""));
            return Err(Error::new(self.0.path, problem, "choose the values with `array`"));
        };
        if all.len() > 1 {
            let text = format!("array: {}; not used: {}", quoted(&short(found)), listed(found));
            sink.notes.push(Note::info(text));
        }
        Ok(found.clone())
    }

    fn metadata(&self, sink: &mut Sink<'_>) -> Result<Source> {
        let ((index, ids), others) = (self.index("obs")?, self.names("obs")?);
        let rows = ids.len();
        let is_free = |name: &&str| *name != "_index" && others.iter().all(|own| own != name);
        let index = [&*index, "cell", "obs_names"].into_iter().find(is_free).unwrap_or("_index");
        let (mut names, mut columns, mut are_texts) =
            (vec![index.to_owned()], vec![ids], vec![true]);
        for name in others {
            let (cells, is_text) = self.column("obs", &name)?;
            if cells.len() != rows {
                return Err(self.0.damaged("obs", format_args!("{} lacks rows", quoted(&name))));
            }
            names.push(name);
            columns.push(cells);
            are_texts.push(is_text);
        }
        let mut options = sink.options.for_metadata();
        options.id_column.get_or_insert_with(|| names[0].clone());
        sink.metadata_of(self.0.path, (&names, &columns, are_texts), &options)
    }
}

pub(super) fn read(file: &Hdf5<'_>, sink: &mut Sink<'_>) -> Result<()> {
    if !file.is_group("obs") {
        let remedy = "open it with a current anndata, and write it again";
        return Err(Error::new(file.path, "it is an .h5ad file from before anndata 0.7", remedy));
    }
    let (cells, mut genes) = (AnnData(file), Genes::default());
    let (chosen, metadata) = (cells.chosen(sink)?, cells.metadata(sink)?);
    let mut source = Source::new(file.path, cells.matrix(&chosen, metadata.rows())?);
    let is_scaled = |values: &Values| !values.find(|value| value < 0.0).is_empty();
    let raw = || file.has(RAW).then(|| Ok((RAW, cells.matrix(RAW, metadata.rows())?))).transpose();
    // Markers are best told from values that are not scaled.
    let beside = if chosen.starts_with("obsm/") {
        match file.has("X").then(|| cells.matrix("X", metadata.rows())).transpose()? {
            Some(values) if !is_scaled(&values) => Some(("X", values)),
            values => raw()?.or(values.map(|own| ("X", own))),
        }
    } else {
        (source.columns, source.has_header) =
            (cells.genes(&chosen, &source.values, &mut genes)?, true);
        let own =
            || (source.columns.len() >= Genes::MANY).then(|| (&*chosen, source.values.clone()));
        if is_scaled(&source.values) { raw()?.or_else(own) } else { None }
    };
    if let Some((name, values)) = beside {
        genes.beside = Some((cells.genes(name, &values, &mut genes)?, values.into_sparse()));
    }
    source.genes = (source.has_header || genes.beside.is_some()).then_some(genes);
    sink.beside = Some(metadata);
    sink.push_whole(source)
}
