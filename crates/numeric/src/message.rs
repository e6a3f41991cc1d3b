use std::fmt::{self, Display};

/// Words for a person, in which the names of settings are kept apart from the text, so that each
/// front end can spell them its own way. `Display` puts them in backticks.
///
/// ```
/// use gasmap_numeric::Message;
///
/// let message = Message::plain("column `a` is text").with_remedy("name it in `text_columns`");
/// assert_eq!(message.with_flags(), "column `a` is text; name it in --text-columns");
/// assert_eq!(Vec::from_iter(message.settings()), ["text_columns"]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    Setting(String),
}

impl Message {
    /// Text that stays as it is, and so may quote a user's.
    pub fn plain(text: impl Display) -> Self {
        Self(vec![Part::Text(text.to_string())])
    }

    /// Wording that quotes nothing, and has each setting's name in backticks.
    pub fn template(wording: &str) -> Self {
        let part = |(index, part): (usize, &str)| match index % 2 {
            0 => Part::Text(part.to_owned()),
            _ => Part::Setting(part.to_owned()),
        };
        Self(wording.split('`').enumerate().map(part).collect())
    }

    /// This message and then another.
    pub fn then(mut self, next: Self) -> Self {
        self.0.extend(next.0);
        self
    }

    /// Adds what to do, written as a [`template`](Self::template), unless that is empty.
    pub fn with_remedy(self, remedy: &str) -> Self {
        if remedy.is_empty() { self } else { self.then(Self::template(&format!("; {remedy}"))) }
    }

    /// The settings that it names, in order.
    pub fn settings(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|part| match part {
            Part::Setting(name) => Some(name.as_str()),
            Part::Text(_) => None,
        })
    }

    /// The text, with each setting as `spell` writes it.
    pub fn spelled(&self, spell: impl Fn(&str) -> String) -> String {
        let write = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Setting(name) => spell(name),
        };
        self.0.iter().map(write).collect()
    }

    /// The text, with each setting as the command's flag.
    pub fn with_flags(&self) -> String {
        self.spelled(|name| match name.len() {
            1 => format!("-{name}"),
            _ => format!("--{}", name.replace('_', "-")),
        })
    }
}

impl Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.spelled(|name| format!("`{name}`")))
    }
}
