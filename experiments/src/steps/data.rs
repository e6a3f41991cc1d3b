use std::path::{Path, PathBuf};

use ::data::{Companions, DecimalMark, Generator, Labels, ReadOptions, Samples};
use numeric::{ErrorKind, MAX_MAGNITUDE, Unobserved};
use pipeline::{Dataset, Missing, Prepared, Reading, Scale, Settings};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::config::{Document, Located, Named};
use crate::error::{Origin, unknown};

const DEFAULT_GENERATED_ROWS: usize = 10_000;
const MAX_GENERATED_ROWS: usize = 20_000_000;
const MAX_MARK_COLUMNS: usize = 100_000;
const FILE_KEYS: [&str; 17] = [
    "sheet",
    "array",
    "missing",
    "ids",
    "labels",
    "metadata",
    "images",
    "within",
    "label_column",
    "columns",
    "delimiter",
    "header",
    "id_column",
    "text_columns",
    "encoding",
    "decimal",
    "skip_lines",
];
const EMBEDDED: &str = "mnist-10k";
const FETCHED: &str = "mnist-70k";

/// A `[data.NAME]` table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub(crate) struct DataSpec {
    source: String,
    rows: Option<usize>,
    seed: Option<u64>,
    #[serde(default)]
    scale: Named<Scale>,
    #[serde(default)]
    unit_length: bool,
    class_mark: Option<usize>,
    image_size: Option<[usize; 2]>,
    label_column: Option<String>,
    columns: Option<Vec<String>>,
    delimiter: Option<String>,
    header: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id_column: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text_columns: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decimal: Option<Named<DecimalMark>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skip_lines: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sheet: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    array: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    missing: Option<Named<Missing>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ids: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metadata: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    images: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    within: Option<PathBuf>,
    /// Those five, as they are found from the working folder.
    #[serde(skip)]
    pub(crate) companions: Companions,
    /// Set if `source` is no built-in name.
    #[serde(skip)]
    pub(crate) path: Option<PathBuf>,
}

/// Data in memory.
pub(crate) struct Loaded {
    pub(crate) set: Samples,
    pub(crate) checksum: String,
    /// Without its values, for joining other files to its rows.
    pub(crate) input: Dataset,
    /// The input's row for each of the samples.
    pub(crate) rows: Vec<usize>,
}

impl DataSpec {
    pub(super) fn read(part: &Document<'_>) -> Result<Located<Self>> {
        let Located { value: mut spec, origin } = part.read::<Self>()?;
        let built_in: Vec<&str> =
            [EMBEDDED, FETCHED].into_iter().chain(Generator::ALL.iter().map(|g| g.0)).collect();
        if !built_in.contains(&spec.source.as_str()) {
            let path = part.folder().join(&spec.source);
            let problem = match spec.source.contains(['.', '/', '\\']) {
                true => format!(
                    "there is no file {}; paths start at the config's folder",
                    path.display()
                ),
                false => unknown("source", &spec.source, &built_in) + ", or a path",
            };
            origin.ensure(path.exists() && !spec.source.is_empty(), "source", problem)?;
            if Path::new(&spec.source).is_absolute() {
                // The manifest shows the source, and must not depend on the machine.
                spec.source = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            }
            spec.path = Some(path);
        }
        let generated = spec.generator().is_some();
        for key in FILE_KEYS {
            origin.ensure(
                spec.path.is_some() || part.get(key).is_none(),
                key,
                format!("`{key}` is only for files; remove it"),
            )?;
        }
        spec.find_companions(part.folder(), &origin)?;
        origin.ensure(
            generated || spec.seed.is_none(),
            "seed",
            "`seed` is only for generators; remove it",
        )?;
        origin.ensure(
            spec.delimiter.is_none() || spec.delimiter().is_some(),
            "delimiter",
            "`delimiter` must be an ASCII character, \"tab\" or \"space\"",
        )?;
        origin.ensure(spec.rows != Some(0), "rows", "`rows` must be at least 1")?;
        let feasible = !generated || spec.rows.is_none_or(|rows| rows <= MAX_GENERATED_ROWS);
        origin.ensure(
            feasible,
            "rows",
            format!("a generator makes at most {MAX_GENERATED_ROWS} rows"),
        )?;
        if generated {
            spec.rows.get_or_insert(DEFAULT_GENERATED_ROWS);
            spec.seed.get_or_insert(0);
        }
        Ok(Located { value: spec, origin })
    }

    fn find_companions(&mut self, folder: &Path, origin: &Origin) -> Result<()> {
        let found = |given: &mut Option<PathBuf>| {
            let given = given.as_mut()?;
            let path = folder.join(&*given);
            if given.is_absolute() {
                *given = given.file_name().unwrap_or_default().into();
            }
            Some(path)
        };
        let within = found(&mut self.within).map(|both| {
            let parts = both.to_str().and_then(|both| both.rsplit_once(':'));
            let within =
                parts.and_then(|(path, cluster)| Some((path.into(), cluster.parse().ok()?)));
            within.ok_or_else(|| {
                origin
                    .error("within", "write a file and a cluster's number, like \"out/rows.csv:3\"")
            })
        });
        let [ids, labels, metadata, images] =
            [&mut self.ids, &mut self.labels, &mut self.metadata, &mut self.images].map(found);
        self.companions = Companions { ids, metadata, labels, images, within: within.transpose()? };
        Ok(())
    }

    fn delimiter(&self) -> Option<u8> {
        match self.delimiter.as_deref()?.as_bytes() {
            b"tab" => Some(b'\t'),
            b"space" => Some(b' '),
            &[byte] => Some(byte),
            _ => None,
        }
    }

    fn generator(&self) -> Option<Generator> {
        let found =
            Generator::ALL.iter().find(|(name, _)| *name == self.source && self.path.is_none());
        found.map(|&(_, generator)| generator)
    }

    pub(crate) fn fingerprint(&self) -> String {
        format!("{self:?}")
    }

    pub(crate) fn load(&self, origin: &Origin) -> Result<Loaded> {
        let (mut set, input, mut used) =
            self.read_samples().map_err(|error| origin.error("source", error))?;
        let (rows, columns) = (set.values.rows(), set.values.columns());
        if let Some(wanted) = self.rows {
            origin.ensure(
                wanted <= rows,
                "rows",
                format!("the source has only {rows} rows; lower `rows`"),
            )?;
            set.truncate(wanted);
            used.truncate(wanted);
        }
        if self.unit_length {
            set.values.values_mut().chunks_mut(columns).for_each(numeric::normalize);
        }
        if let Some([width, height]) = self.image_size {
            let problem =
                format!("{width} by {height} pixels do not match the {columns} columns of values");
            origin.ensure(width.checked_mul(height) == Some(columns), "image_size", problem)?;
            set.image_size = Some([width, height]);
        }
        if let Some(mark) = self.class_mark {
            let classes = set.labels.as_ref().map_or(1, |labels| labels.names.len());
            let problem = format!(
                "marks must take from 1 to {MAX_MARK_COLUMNS} columns, over all {classes} classes"
            );
            origin.ensure(
                (1..=MAX_MARK_COLUMNS).contains(&mark.saturating_mul(classes)),
                "class_mark",
                problem,
            )?;
            set = set
                .with_class_marks(mark)
                .ok_or_else(|| origin.error("class_mark", "class marks need labels"))?;
        }
        Ok(Loaded { checksum: set.checksum(), set, input, rows: used })
    }

    fn options(&self) -> ReadOptions {
        let Self { label_column, id_column, columns, text_columns, encoding, .. } = self.clone();
        let mut options = ReadOptions::default();
        (options.label_column, options.id_column, options.columns) =
            (label_column, id_column, columns);
        (options.delimiter, options.header) = (self.delimiter(), self.header);
        (options.encoding, options.decimal) =
            (encoding, self.decimal.as_ref().map(|mark| mark.value));
        options.text_columns = text_columns.unwrap_or_default();
        (options.sheet, options.array) = (self.sheet.clone(), self.array.clone());
        options.skip_lines = self.skip_lines.unwrap_or(0);
        options
    }

    /// A config has no place for a warning, so the reader's are errors, as is a missing label.
    fn read_samples(&self) -> pipeline::Result<(Samples, Dataset, Vec<usize>)> {
        let (mut input, mut labels) = match self.generator() {
            Some(generator) => {
                let set = generator
                    .generate(self.rows.unwrap_or_default(), self.seed.unwrap_or_default());
                (Dataset::new(set.values)?.with_name(&self.source), set.labels)
            }
            None => {
                let reading = Reading::new(self.options())
                    .kind(pipeline::Kind::Plain)
                    .beside(self.companions.clone());
                (
                    reading
                        .read(self.path.as_deref().unwrap_or(self.source.as_ref()), &Unobserved)?,
                    None,
                )
            }
        };
        let (source, missing) = (input.source(), self.missing.as_ref().map(|own| own.value));
        if let Some((note, remedy)) =
            source.notes.iter().find_map(|note| Some(note).zip(note.remedy.as_ref()))
        {
            return Err(pipeline::Error::of_file(
                ErrorKind::BadInput,
                &source.path,
                &note.text,
                remedy,
            ));
        }
        let settings = Settings::default().scale(self.scale.value).missing(missing);
        let prepared = settings.prepare(&input, &Unobserved)?;
        if let Some(column) = blurred_column(&source.values, &prepared) {
            let what = "has values that are too large, or too close together, for 32-bit floats";
            return Err(source
                .column_error(column, what, "set `scale` to \"center\" or \"standard\"")
                .into());
        }
        let (rows, unit) = (prepared.rows.clone(), prepared.recipe.unit);
        source.require_labels(&rows)?;
        if let Some(own) = &source.label {
            labels = Some(Labels::from_texts(rows.iter().map(|&row| &own.cells[row])));
        }
        ::data::memory::require(4 * rows.len() * source.columns.len(), &source.path)?;
        let mut set = Samples::new(prepared.into_matrix());
        set.values
            .values_mut()
            .iter_mut()
            .for_each(|value| *value = (f64::from(*value) * unit) as f32);
        let size =
            source.pictures.as_ref().filter(|_| source.are_pixels).map(|pictures| pictures.size());
        (set.labels, set.image_size) =
            (labels, size.filter(|[width, height]| width * height == source.columns.len()));
        input.drop_values();
        Ok((set, input, rows))
    }
}

/// A column that `f32` blurs by more than a thousandth of the widest column's range, or cannot hold.
fn blurred_column(values: &numeric::Values, prepared: &Prepared) -> Option<usize> {
    let (data, rows) = (prepared.data(), &prepared.rows);
    let (mut ranges, mut cells) =
        (vec![[f64::INFINITY, f64::NEG_INFINITY]; data.columns()], vec![0.0; data.columns()]);
    for row in 0..data.rows() {
        data.read_row(row, &mut cells);
        for ([low, high], value) in
            ranges.iter_mut().zip(cells.iter().map(|&cell| f64::from(cell) * prepared.recipe.unit))
        {
            (*low, *high) = (low.min(value), high.max(value));
        }
    }
    let widest = ranges.iter().map(|[low, high]| high - low).fold(0.0, f64::max);
    ranges.iter().enumerate().position(|(column, [low, high])| {
        let magnitude = low.abs().max(high.abs());
        let varies = || {
            rows.iter()
                .any(|&row| (values.get(row, column) - values.get(rows[0], column)).abs() > 0.0)
        };
        (magnitude * f64::from(f32::EPSILON) > widest / 1000.0 || widest < 1e-12) && varies()
            || magnitude >= f64::from(MAX_MAGNITUDE)
    })
}
