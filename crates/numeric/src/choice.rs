/// An enum whose values go by the same names in flags, configs and files.
///
/// ```
/// use gasmap_numeric::{Choice, Metric};
///
/// assert_eq!(Metric::from_name("cosine"), Some(Metric::Cosine));
/// assert_eq!(Metric::Euclidean.name(), "euclidean");
/// ```
pub trait Choice: Clone + PartialEq {
    /// Each name with its value. A value's later names are other spellings of its first.
    fn names() -> Vec<(&'static str, Self)>;

    /// The value's first name, or `custom` for one that carries data of its own.
    fn name(&self) -> &'static str {
        Self::names().into_iter().find(|(_, value)| value == self).map_or("custom", |found| found.0)
    }

    /// The value that has this name.
    fn from_name(name: &str) -> Option<Self> {
        Self::names().into_iter().find(|found| found.0 == name).map(|found| found.1)
    }

    /// Every value that has a name, once.
    fn all() -> Vec<Self> {
        let firsts = Self::names().into_iter().filter(|(name, value)| value.name() == *name);
        firsts.map(|(_, value)| value).collect()
    }
}

/// For `#[serde(with = …)]` on a field that holds a [`Choice`].
pub mod by_name {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use super::Choice;

    /// Writes the name.
    pub fn serialize<S: Serializer>(value: &impl Choice, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(value.name())
    }

    /// Reads any of the names.
    pub fn deserialize<'de, D: Deserializer<'de>, T: Choice>(from: D) -> Result<T, D::Error> {
        let name = String::deserialize(from)?;
        T::from_name(&name).ok_or_else(|| de::Error::custom(format_args!("{name:?} is unknown")))
    }
}
