//! An estimator's parameters as the library's settings. `None` leaves a default.

use gasmap::{
    Choice, Kind, Layout, Method, Metric, Missing, Places, PointSet, Quality, ReadOptions, Reading,
    Scale, Search, Settings,
};
use numpy::PyReadonlyArray2;
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString};

use crate::arrays::matrix;

#[derive(FromPyObject)]
pub(crate) struct Params<'py>(Bound<'py, PyDict>);

pub(crate) fn choice<T: Choice>(name: &str, given: &str) -> PyResult<T> {
    T::from_name(given).ok_or_else(|| {
        let names = Vec::from_iter(T::all().iter().map(|own| format!("'{}'", own.name())));
        PyValueError::new_err(format!(
            "`{name}` must be one of {}, but is '{given}'",
            names.join(", ")
        ))
    })
}

impl<'py> Params<'py> {
    pub(crate) fn raw(&self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        Ok(self.0.get_item(name)?.filter(|value| !value.is_none()))
    }

    pub(crate) fn get<T: FromPyObjectOwned<'py>>(
        &self,
        name: &str,
        kind: &str,
    ) -> PyResult<Option<T>> {
        let Some(value) = self.raw(name)? else { return Ok(None) };
        let found = value.extract::<T>().map_err(Into::<PyErr>::into);
        // To Python, True is 1.
        let is_misplaced = value.is_instance_of::<PyBool>() && kind != FLAG;
        let text = || format!("`{name}` must be {kind}, but is {value:?}");
        match found {
            Ok(found) if !is_misplaced => Ok(Some(found)),
            Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => {
                Err(PyValueError::new_err(text()))
            }
            _ => Err(PyTypeError::new_err(text())),
        }
    }

    pub(crate) fn count<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        self.get(name, "a whole number, neither negative nor huge")
    }

    pub(crate) fn number<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        self.get(name, "a number")
    }

    pub(crate) fn flag(&self, name: &str) -> PyResult<Option<bool>> {
        self.get(name, FLAG)
    }

    pub(crate) fn choice<T: Choice>(&self, name: &str) -> PyResult<Option<T>> {
        self.get::<String>(name, "a string")?.map(|given| choice(name, &given)).transpose()
    }

    fn layout(&self) -> PyResult<Option<Layout>> {
        let Some(given) = self.raw("layout")? else { return Ok(None) };
        if given.is_instance_of::<PyString>() {
            self.choice("layout")
        } else if let Ok(mask) = given.extract::<PyReadonlyArray2<'_, bool>>() {
            Ok(Some(Layout::Mask(matrix(&mask))))
        } else if let Ok(points) = given.extract::<PyReadonlyArray2<'_, f64>>() {
            Ok(Some(Layout::Points(Places::Matrix(matrix(&points)))))
        } else {
            Ok(self
                .get("layout", "a name, a width and a height, a mask or an array of points")?
                .map(Layout::Grid))
        }
    }

    /// Those that say how rows are compared.
    pub(crate) fn comparing(&self) -> PyResult<Settings> {
        let codes = self.get::<Vec<f64>>("missing_codes", "a list of numbers")?;
        let batch = self.get::<String>("batch", "the name of a column")?;
        Ok(codes
            .into_iter()
            .fold(
                batch.into_iter().fold(Settings::default(), Settings::batch),
                Settings::missing_codes,
            )
            .kind(self.choice::<Kind>("kind")?)
            .metric(self.choice::<Metric>("metric")?)
            .scale(self.choice::<Scale>("scale")?)
            .missing(self.missing()?)
            .device(self.choice("device")?.unwrap_or_default())
            .seed(self.count::<u64>("random_state")?))
    }

    pub(crate) fn missing(&self) -> PyResult<Option<Missing>> {
        self.choice("missing")
    }

    /// How a frame, or a list of texts or paths, is read.
    pub(crate) fn reading(&self, settings: &Settings) -> PyResult<Reading> {
        let mut options = ReadOptions::default();
        options.columns = self.get("columns", "a list of names")?;
        Ok(self
            .model()?
            .into_iter()
            .fold(Reading::new(options).suiting(settings), Reading::embedder))
    }

    pub(crate) fn model(&self) -> PyResult<Option<String>> {
        let given = self.get::<std::path::PathBuf>("model", "a name or a folder")?;
        Ok(given.map(|path| path.to_string_lossy().into_owned()))
    }

    pub(crate) fn settings(&self, kind: &str) -> PyResult<Settings> {
        let mut settings = self
            .comparing()?
            .method(if kind == "elmvis" { Method::Elmvis } else { Method::Atlas })
            .quality(self.choice::<Quality>("quality")?)
            .clusters(self.count::<usize>("n_clusters")?)
            .level(self.count::<usize>("level")?)
            .units(self.count::<usize>("n_units")?)
            .steps(self.count::<u64>("n_steps")?)
            .insert_every(self.count::<u64>("insert_every")?)
            .pca(self.count::<usize>("pca")?)
            .neurons(self.count::<usize>("n_neurons")?)
            .search(self.choice::<Search>("search")?);
        if kind == "clusters" {
            return Ok(settings.clusters_only());
        }
        for (row, place) in self
            .get::<Vec<(usize, Vec<f64>)>>("pins", "pairs of a row's number, from 0, and a place")?
            .unwrap_or_default()
        {
            settings = settings.pin(row, &place);
        }
        // As a stand-in for UMAP, the count of axes alone asks for a layout that has so many.
        Ok(match (self.layout()?, self.count::<usize>("n_components")?) {
            (None, None) => settings,
            (None | Some(Layout::Fixed(PointSet::Line)), Some(1)) => {
                settings.layout(PointSet::Line)
            }
            (Some(layout @ (Layout::Grid(_) | Layout::Mask(_) | Layout::Fixed(_))), Some(2))
                if layout != PointSet::Line.into() =>
            {
                settings.layout(layout)
            }
            (layout, axes) => settings.layout(layout.unwrap_or(Layout::Free)).dimensions(axes),
        })
    }
}

const FLAG: &str = "True or False";
