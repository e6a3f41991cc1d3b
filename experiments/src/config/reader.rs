//! TOML to serde, with errors in our words. serde hands over what is unknown or missing as data,
//! which the toml crate's own reader would flatten into its message.

use std::fmt::{self, Display};
use std::ops::Range;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Expected, Unexpected, Visitor};
use toml::Spanned;
use toml::de::{DeString, DeValue};

use crate::error::unknown;

pub(super) type Node<'a> = Spanned<DeValue<'a>>;

#[derive(Debug, thiserror::Error)]
#[error("{problem}")]
pub(super) struct Fault {
    pub(super) problem: String,
    /// Of the innermost key or value that is at fault.
    pub(super) span: Option<Range<usize>>,
}

fn within<T>(place: &Spanned<T>) -> impl FnOnce(Fault) -> Fault {
    |fault| Fault { span: fault.span.or(Some(place.span())), ..fault }
}

/// serde knows its numbers by their Rust types.
fn in_words(expected: &dyn Expected) -> String {
    match expected.to_string().as_str() {
        "usize" | "u64" | "u32" => "a whole number, 0 or more",
        "f32" | "f64" => "a number",
        other => other,
    }
    .to_owned()
}

impl de::Error for Fault {
    fn custom<T: Display>(problem: T) -> Self {
        Self { problem: problem.to_string(), span: None }
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::custom(format_args!("invalid type: {found}, expected {}", in_words(expected)))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::custom(format_args!("invalid value: {found}, expected {}", in_words(expected)))
    }

    fn unknown_variant(name: &str, valid: &'static [&'static str]) -> Self {
        Self::custom(unknown("value", name, valid))
    }

    fn unknown_field(name: &str, valid: &'static [&'static str]) -> Self {
        Self::custom(unknown("key", name, valid))
    }

    fn missing_field(name: &'static str) -> Self {
        Self::custom(format_args!("the key `{name}` is missing; add it"))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub(super) &'a Node<'a>);

fn too_large(number: impl fmt::Display) -> Fault {
    de::Error::custom(format_args!("the number {number} is too large"))
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.get_ref() {
            DeValue::String(text) => visitor.visit_str(text),
            DeValue::Integer(number) => {
                let (digits, radix) = (number.as_str(), number.radix());
                match i64::from_str_radix(digits, radix) {
                    Ok(signed) => visitor.visit_i64(signed),
                    Err(_) => visitor.visit_u64(
                        u64::from_str_radix(digits, radix).map_err(|_| too_large(number))?,
                    ),
                }
            }
            DeValue::Float(number) => {
                visitor.visit_f64(number.as_str().parse().map_err(|_| too_large(number))?)
            }
            DeValue::Boolean(truth) => visitor.visit_bool(*truth),
            DeValue::Datetime(_) => {
                Err(de::Error::invalid_type(Unexpected::Other("date"), &visitor))
            }
            DeValue::Array(items) => visitor.visit_seq(Items(items.iter())),
            DeValue::Table(table) => visitor.visit_map(Entries::of(table)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.0.get_ref() {
            DeValue::String(name) => visitor.visit_enum(StrDeserializer::new(name)),
            DeValue::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries::of(table)))
            }
            _ => Err(de::Error::custom("expected a name, or a table with one key")),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.0.get_ref().as_array().filter(|items| items.len() > length) {
            Some(items) => Err(de::Error::invalid_length(items.len(), &visitor)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple_struct map struct identifier
    }
}

struct Items<'a>(std::slice::Iter<'a, Node<'a>>);

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Fault;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Fault> {
        self.0.next().map(|item| seed.deserialize(Reader(item)).map_err(within(item))).transpose()
    }
}

/// The last is the next.
struct Entries<'a>(Vec<(&'a Spanned<DeString<'a>>, &'a Node<'a>)>);

impl<'a> Entries<'a> {
    fn of(table: &'a toml::de::DeTable<'a>) -> Self {
        Self(table.iter().rev().collect())
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Fault;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Fault> {
        let key = self.0.last().map(|entry| entry.0);
        key.map(|key| seed.deserialize(StrDeserializer::new(key.get_ref())).map_err(within(key)))
            .transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Fault> {
        let (_, value) = self.0.pop().expect("serde asks for a key first");
        seed.deserialize(Reader(value)).map_err(within(value))
    }
}
