use std::fmt::Display;

use numeric::{Message, Observer, Severity};

/// Tells an observer what is found, and keeps the warnings for the summary and the report.
pub(crate) struct Notes<'a> {
    pub(crate) observer: &'a dyn Observer,
    pub(crate) warnings: Vec<Message>,
    is_muted: bool,
}

impl<'a> Notes<'a> {
    pub(crate) fn new(observer: &'a dyn Observer) -> Self {
        Self { observer, warnings: Vec::new(), is_muted: false }
    }

    /// For work whose warnings will be given again.
    pub(crate) fn muted(&self) -> Self {
        Self { is_muted: true, ..Self::new(self.observer) }
    }

    pub(crate) fn info(&self, text: impl Display) {
        self.observer.note(Severity::Info, &Message::plain(text));
    }

    pub(crate) fn detail(&self, text: impl Display) {
        if !self.is_muted {
            self.observer.note(Severity::Detail, &Message::plain(text));
        }
    }

    /// `remedy` is a [`Message::template`].
    pub(crate) fn warn(&mut self, text: impl Display, remedy: &str) {
        let message = Message::plain(text).with_remedy(remedy);
        if !self.is_muted {
            self.observer.note(Severity::Warning, &message);
        }
        self.warnings.push(message);
    }

    pub(crate) fn pass_on(&mut self, note: &data::Note) {
        match &note.remedy {
            Some(remedy) => self.warn(&note.text, remedy),
            None => self.detail(&note.text),
        }
    }
}
