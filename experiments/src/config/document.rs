use std::ops::{Deref, Range};
use std::path::Path;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::reader::{Node, Reader};
use crate::error::{Error, Origin, Result, unknown};

/// A config's text and its overrides.
pub(crate) struct Source<'a> {
    path: &'a Path,
    text: &'a str,
    /// Each override as typed, and as TOML behind enough spaces to give it spans of its own.
    overrides: Vec<(&'a str, String)>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(path: &'a Path, text: &'a str, overrides: &'a [String]) -> Self {
        let mut offset = text.len() + 1;
        let as_toml = |setting: &'a String| {
            let value = setting.split_once('=').map_or("", |(_, value)| value.trim());
            // A shell has usually eaten the quotes of a string.
            let value = DeValue::parse(value)
                .map_or_else(|_| toml::Value::from(value).to_string(), |_| value.to_owned());
            let padded = format!("{}value = {value}", " ".repeat(offset));
            offset = padded.len() + 1;
            (setting.as_str(), padded)
        };
        Self { path, text, overrides: overrides.iter().map(as_toml).collect() }
    }

    fn place(&self, span: Range<usize>) -> String {
        match self.text.as_bytes().get(..span.start) {
            Some(before) => format!(
                "{}, line {}",
                self.path.display(),
                1 + before.iter().filter(|&&b| b == b'\n').count()
            ),
            None => {
                let setting = self.overrides.iter().find(|(_, padded)| span.start <= padded.len());
                format!("--set {}", setting.map_or("", |(typed, _)| typed))
            }
        }
    }

    fn error(&self, span: Range<usize>, problem: String) -> Error {
        Error::Config { place: self.place(span), problem }
    }
}

/// A value with the place of its keys.
#[derive(Clone, Debug)]
pub(crate) struct Located<T> {
    pub(crate) value: T,
    pub(crate) origin: Origin,
}

impl<T> Deref for Located<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// A parsed config, or a part of one.
#[derive(Clone)]
pub(crate) struct Document<'a> {
    source: &'a Source<'a>,
    pub(super) node: Node<'a>,
}

impl<'a> Document<'a> {
    /// Parses the text and applies the overrides.
    pub(crate) fn parse(source: &'a Source<'a>) -> Result<Self> {
        let table = |text: &'a str| {
            DeTable::parse(text).map_err(|error| {
                source.error(error.span().unwrap_or(0..0), error.message().to_owned())
            })
        };
        let mut document = Self {
            source,
            node: Spanned::new(0..0, DeValue::Table(table(source.text)?.into_inner())),
        };
        for (typed, padded) in &source.overrides {
            let value =
                table(padded)?.into_inner().remove("value").expect("the text names `value`");
            let Some((key, _)) = typed.split_once('=') else {
                return Err(
                    document.error_at(&value, "write it as KEY=VALUE, such as gas.h.max_units=20")
                );
            };
            match key.trim().strip_prefix("sweep.") {
                Some(swept) => document.set(&["sweep", swept.trim_matches('"')], value)?,
                None => document.set(&key.trim().split('.').collect::<Vec<_>>(), value)?,
            }
        }
        Ok(document)
    }

    pub(super) fn error_at(&self, node: &Node<'_>, problem: impl ToString) -> Error {
        Error::Config { place: self.source.place(node.span()), problem: problem.to_string() }
    }

    /// Sets a key of a table that exists, so that a misspelt step is not taken for a new one.
    pub(super) fn set(&mut self, path: &[&str], value: Node<'a>) -> Result<()> {
        let place = self.source.place(value.span());
        let refuse = |problem| Error::Config { place: place.clone(), problem };
        let key = |name: &str| Spanned::new(value.span(), name.to_owned().into());
        let mut node = &mut self.node;
        for (depth, &name) in path.iter().enumerate() {
            let DeValue::Table(table) = node.get_mut() else {
                return Err(refuse(format!(
                    "`{}` is not a table; set it as a whole",
                    path[..depth].join(".")
                )));
            };
            if depth + 1 == path.len() {
                table.insert(key(name), value.clone());
                break;
            }
            if name == "sweep" && depth == 0 && !table.contains_key(name) {
                table.insert(key(name), Spanned::new(value.span(), DeValue::Table(DeTable::new())));
            }
            let valid: Vec<String> = table.keys().map(|key| key.get_ref().to_string()).collect();
            let valid: Vec<&str> = valid.iter().map(String::as_str).collect();
            node = table.get_mut(name).ok_or_else(|| refuse(unknown("name", name, &valid)))?;
        }
        Ok(())
    }

    pub(crate) fn get(&self, key: &str) -> Option<Self> {
        Some(self.with(self.node.get_ref().get(key)?))
    }

    fn with(&self, node: &Node<'a>) -> Self {
        Self { source: self.source, node: node.clone() }
    }

    /// The keys and values of a table, in the order written.
    pub(crate) fn entries(&self) -> Vec<(String, Self)> {
        let entries = self.node.get_ref().as_table().into_iter().flatten();
        entries.map(|(key, node)| (key.get_ref().to_string(), self.with(node))).collect()
    }

    /// The items of an array.
    pub(crate) fn items(&self) -> Vec<Self> {
        self.node.get_ref().as_array().into_iter().flatten().map(|node| self.with(node)).collect()
    }

    /// Where the config's relative paths start.
    pub(crate) fn folder(&self) -> &'a Path {
        self.source.path.parent().unwrap_or(Path::new(""))
    }

    pub(crate) fn origin(&self) -> Origin {
        let place = |part: &Self| self.source.place(part.node.span());
        Origin {
            table: place(self),
            keys: self.entries().into_iter().map(|(key, part)| (key, place(&part))).collect(),
        }
    }

    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<Located<T>> {
        let value = T::deserialize(Reader(&self.node)).map_err(|fault| {
            self.source.error(fault.span.unwrap_or(self.node.span()), fault.problem)
        })?;
        Ok(Located { value, origin: self.origin() })
    }

    /// Reads each named table of a section, such as `[gas.h]` and `[gas.r]` of `gas`.
    pub(crate) fn section<T>(
        &self,
        key: &str,
        read: impl Fn(&Self) -> Result<T>,
    ) -> Result<IndexMap<String, T>> {
        let named = |(name, part): (String, Self)| {
            if !part.node.get_ref().is_table() {
                return Err(self.error_at(
                    &part.node,
                    format!("`{name}` needs a named table; put it under [{key}.NAME]"),
                ));
            }
            // Names become file names and parts of dotted paths.
            if name.is_empty()
                || !name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
            {
                return Err(self.error_at(
                    &part.node,
                    format!("the name {name:?} may hold only letters, digits, `_` and `-`"),
                ));
            }
            Ok((name, read(&part)?))
        };
        self.get(key).iter().flat_map(Self::entries).map(named).collect()
    }
}
