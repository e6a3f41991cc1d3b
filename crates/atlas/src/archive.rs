//! The container of saved models.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;

use numeric::{Error, Matrix, MatrixView, Result};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use self::sealed::Stored;

const FORMAT_VERSION: u64 = 3;
/// There is just one, since safetensors writes several in hash order.
const METADATA_KEY: &str = "gasmap";
const VERSION_KEY: &str = "format_version";

mod sealed {
    pub trait Stored: Copy {
        const DTYPE: safetensors::Dtype;
        fn encode(values: &[Self]) -> Vec<u8>;
        fn decode(bytes: &[u8]) -> Vec<Self>;
    }
}

/// A type of number that an [`Archive`] holds: `u8`, `u64`, `f32` or `f64`.
pub trait Element: Stored {}

macro_rules! elements {
    ($($type:ty => $dtype:ident),*) => {$(
        impl Element for $type {}

        impl Stored for $type {
            const DTYPE: Dtype = Dtype::$dtype;

            fn encode(values: &[Self]) -> Vec<u8> {
                values.iter().flat_map(|value| value.to_le_bytes()).collect()
            }

            fn decode(bytes: &[u8]) -> Vec<Self> {
                bytes.as_chunks().0.iter().map(|&bytes| Self::from_le_bytes(bytes)).collect()
            }
        }
    )*};
}
elements!(u8 => U8, u64 => U64, f32 => F32, f64 => F64);

#[derive(Clone, Debug, PartialEq)]
struct Tensor {
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

/// Named arrays and settings, stored as a safetensors file with a format version.
///
/// An [`Atlas`](crate::Atlas) saves itself into one, and a program can add what else it needs.
///
/// ```
/// use gasmap_atlas::{Archive, Atlas, AtlasParams, Matrix};
///
/// let rows = Matrix::from_fn(40, 2, |row, column| (row * row % (7 + column)) as f32);
/// let atlas = Atlas::fit(&rows, &AtlasParams::default())?;
/// let mut archive = Archive::default();
/// atlas.save(&mut archive);
///
/// let loaded = Atlas::load(&Archive::from_bytes(&archive.to_bytes()?)?)?;
/// assert_eq!(loaded.describe(&rows)?, atlas.describe(&rows)?);
/// # Ok::<(), gasmap_atlas::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Archive {
    tensors: BTreeMap<String, Tensor>,
    settings: Map<String, Value>,
}

pub(crate) fn invalid(problem: impl Display) -> Error {
    Error::InvalidState(problem.to_string())
}

pub(crate) fn ensure(holds: bool, problem: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(invalid(problem)) }
}

fn broken(error: safetensors::SafeTensorError) -> Error {
    invalid(format!("it is cut short or no safetensors file ({error})"))
}

fn settings_in(bytes: &[u8]) -> Result<Map<String, Value>> {
    let (_, header) = SafeTensors::read_metadata(bytes).map_err(broken)?;
    let text = header.metadata().as_ref().and_then(|metadata| metadata.get(METADATA_KEY));
    let text = text.ok_or_else(|| invalid("it is a safetensors file, but not gasmap's"))?;
    serde_json::from_str(text)
        .map_err(|error| invalid(format!("its settings are no JSON object ({error})")))
}

impl Archive {
    /// Whether the bytes are those of a file that only a later release can open.
    pub fn is_newer(bytes: &[u8]) -> bool {
        let version =
            settings_in(bytes).ok().and_then(|settings| settings.get(VERSION_KEY)?.as_u64());
        version > Some(FORMAT_VERSION)
    }

    /// The contents as they are stored, and their format's version.
    pub(crate) fn parse(bytes: &[u8]) -> Result<(Self, u64)> {
        let mut settings = settings_in(bytes)?;
        let version = match settings.shift_remove(VERSION_KEY).and_then(|version| version.as_u64())
        {
            Some(version @ 1..=FORMAT_VERSION) => version,
            Some(found @ 1..) => {
                return Err(invalid(format!(
                    "it has format version {found}, which is newer than this release's {FORMAT_VERSION}; upgrade gasmap"
                )));
            }
            _ => return Err(invalid("it has no format version")),
        };
        let copy = |(name, view): (String, TensorView<'_>)| {
            (
                name,
                Tensor {
                    dtype: view.dtype(),
                    shape: view.shape().to_vec(),
                    bytes: view.data().to_vec(),
                },
            )
        };
        let tensors =
            SafeTensors::deserialize(bytes).map_err(broken)?.tensors().into_iter().map(copy);
        Ok((Self { tensors: tensors.collect(), settings }, version))
    }

    /// The bytes of a file. Equal archives give equal bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut settings = Map::from_iter([(VERSION_KEY.to_owned(), FORMAT_VERSION.into())]);
        settings.extend(self.settings.clone());
        let metadata =
            HashMap::from([(METADATA_KEY.to_owned(), Value::from(settings).to_string())]);
        let mut views = Vec::new();
        for (name, Tensor { dtype, shape, bytes }) in &self.tensors {
            views.push((name, TensorView::new(*dtype, shape.clone(), bytes).map_err(invalid)?));
        }
        safetensors::serialize(views, Some(metadata)).map_err(invalid)
    }

    /// Whether there is an array or a section of settings with this name.
    pub fn contains(&self, name: &str) -> bool {
        self.tensors.contains_key(name) || self.settings.contains_key(name)
    }

    /// Stores a section of settings. Panics if they have no form in JSON.
    pub fn put_settings(&mut self, name: &str, settings: &impl Serialize) {
        let value = serde_json::to_value(settings).expect("the settings have a form in JSON");
        self.settings.insert(name.to_owned(), value);
    }

    /// A section of settings.
    pub fn settings<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let value = self
            .settings
            .get(name)
            .ok_or_else(|| invalid(format!("it lacks the settings {name:?}")))?;
        T::deserialize(value).map_err(|error| invalid(format!("in its settings {name:?}: {error}")))
    }

    /// Stores an array with one axis.
    pub fn put_vector<T: Element>(&mut self, name: &str, values: &[T]) {
        self.put(name, vec![values.len()], values);
    }

    /// Stores an array with two axes.
    pub fn put_matrix<T: Element>(&mut self, name: &str, values: MatrixView<'_, T>) {
        self.put(name, vec![values.rows(), values.columns()], values.values());
    }

    fn put<T: Element>(&mut self, name: &str, shape: Vec<usize>, values: &[T]) {
        self.tensors
            .insert(name.to_owned(), Tensor { dtype: T::DTYPE, shape, bytes: T::encode(values) });
    }

    /// An array with one axis.
    pub fn vector<T: Element>(&self, name: &str) -> Result<Vec<T>> {
        Ok(self.get(name, 1)?.0)
    }

    /// An array with two axes and at least one column.
    pub fn matrix<T: Element>(&self, name: &str) -> Result<Matrix<T>> {
        let (values, shape) = self.get(name, 2)?;
        ensure(shape[1] > 0, &format!("its array {name:?} has no columns"))?;
        Matrix::new(values, shape[0], shape[1])
    }

    fn get<T: Element>(&self, name: &str, axes: usize) -> Result<(Vec<T>, &[usize])> {
        let tensor = self
            .tensors
            .get(name)
            .ok_or_else(|| invalid(format!("it lacks the array {name:?}")))?;
        let fits = tensor.dtype == T::DTYPE && tensor.shape.len() == axes;
        ensure(fits, &format!("its array {name:?} is not {} with {axes} axes", T::DTYPE))?;
        Ok((T::decode(&tensor.bytes), &tensor.shape))
    }
}
