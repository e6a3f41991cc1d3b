//! Keys that take a short and a long form. `#[serde(untagged)]` would lose the place of an error.

use std::fmt;
use std::marker::PhantomData;

use numeric::Choice;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::unknown;

/// A string or number, or else a table or array.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Either<S, L> {
    Short(S),
    Long(L),
}

struct Visitor<S, L>(PhantomData<(S, L)>);

impl<'de, S: Deserialize<'de>, L: Deserialize<'de>> de::Visitor<'de> for Visitor<S, L> {
    type Value = Either<S, L>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a name, a number, a list or a table")
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Self::Value, E> {
        S::deserialize(value.into_deserializer()).map(Either::Short)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self::Value, E> {
        S::deserialize(value.into_deserializer()).map(Either::Short)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self::Value, E> {
        S::deserialize(value.into_deserializer()).map(Either::Short)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        L::deserialize(SeqAccessDeserializer::new(items)).map(Either::Long)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        L::deserialize(MapAccessDeserializer::new(entries)).map(Either::Long)
    }
}

impl<'de, S: Deserialize<'de>, L: Deserialize<'de>> Deserialize<'de> for Either<S, L> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Visitor(PhantomData))
    }
}

/// A list that is not empty, or a single item without brackets.
pub(crate) fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    match Either::<T, Vec<T>>::deserialize(deserializer)? {
        Either::Short(item) => Ok(vec![item]),
        Either::Long(items) if items.is_empty() => {
            Err(de::Error::custom("the list is empty; give at least one item"))
        }
        Either::Long(items) => Ok(items),
    }
}

/// A library's choice, with the name that the config gave it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Named<T> {
    pub(crate) value: T,
    name: String,
}

impl<T: Choice + Default> Default for Named<T> {
    fn default() -> Self {
        Self { value: T::default(), name: T::default().name().to_owned() }
    }
}

impl<T> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&self.name)
    }
}

impl<'de, T: Choice> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let valid = Vec::from_iter(T::all().iter().map(T::name));
        let value = T::from_name(&name)
            .ok_or_else(|| de::Error::custom(unknown("value", &name, &valid)))?;
        Ok(Self { value, name })
    }
}
