//! Results go to standard output; everything else goes to standard error.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

const BAR_LENGTH: f64 = 1000.0;
/// Without a terminal, stages are named once the work has gone on for so long.
const PATIENCE: Duration = Duration::from_secs(5);

pub(crate) struct Console {
    quiet: bool,
    start: Instant,
    warnings: Mutex<Vec<String>>,
}

/// Shows that work is going on, until it is dropped.
pub(crate) struct Stage(ProgressBar);

impl Stage {
    /// Turns the spinner into a bar at this share of the work.
    pub(crate) fn report(&self, share: f64) -> std::ops::ControlFlow<()> {
        if self.0.length().is_none() {
            self.0.set_length(BAR_LENGTH as u64);
            self.0.set_style(style("{spinner} {msg} {bar:30} {percent}% {elapsed}"));
        }
        self.0.set_position((share * BAR_LENGTH) as u64);
        std::ops::ControlFlow::Continue(())
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}

/// Writes an option that a library calls `` `label_column` `` as `--label-column`.
fn with_flags(remedy: &str) -> String {
    let spell = |(index, part): (usize, &str)| match index % 2 {
        1 => format!("--{}", part.replace('_', "-")),
        _ => part.to_owned(),
    };
    remedy.split('`').enumerate().map(spell).collect()
}

/// A user's text must not steer the terminal.
fn printable(text: impl Display) -> String {
    text.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// A count with its thousands parted, and its noun.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count as u64), if count == 1 { "" } else { "s" })
}

impl Console {
    pub(crate) fn new(quiet: bool) -> Self {
        Self { quiet, start: Instant::now(), warnings: Mutex::default() }
    }

    fn say(text: impl Display) {
        // With standard error closed, there is nobody to tell.
        let _ = writeln!(std::io::stderr(), "{}", printable(text));
    }

    pub(crate) fn info(&self, text: impl Display) {
        if !self.quiet {
            Self::say(text);
        }
    }

    pub(crate) fn warn(&self, text: impl Display) {
        Self::say(format_args!("warning: {text}"));
        self.warnings.lock().expect("no thread panics while it warns").push(text.to_string());
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        self.warnings.lock().expect("no thread panics while it warns").clone()
    }

    pub(crate) fn note(&self, note: &data::Note) {
        match &note.remedy {
            Some(remedy) => self.warn(format_args!("{}; {}", note.text, with_flags(remedy))),
            None => self.info(format_args!("  {}", note.text)),
        }
    }

    pub(crate) fn error(&self, error: &anyhow::Error) {
        let word = |cause: &(dyn std::error::Error + 'static)| {
            let text = cause.to_string();
            match (cause.downcast_ref::<data::Error>(), cause.downcast_ref::<numeric::Error>()) {
                (Some(error), _) => {
                    text[..text.len() - error.remedy.len()].to_owned() + &with_flags(&error.remedy)
                }
                (_, Some(numeric::Error::Parameter { name: "k", .. })) => {
                    text.replacen("`k`", "-k", 1)
                }
                (_, Some(numeric::Error::Parameter { .. })) => with_flags(&text),
                _ => text,
            }
        };
        Self::say(format_args!(
            "error: {}",
            error.chain().map(word).collect::<Vec<_>>().join(": ")
        ));
    }

    pub(crate) fn result(&self, text: impl Display) -> Result<()> {
        match writeln!(std::io::stdout(), "{}", printable(text)) {
            // A reader such as `head` has had enough.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome.context("cannot write to standard output"),
        }
    }

    /// A result that is also in the files.
    pub(crate) fn summary(&self, text: impl Display) -> Result<()> {
        if self.quiet { Ok(()) } else { self.result(text) }
    }

    pub(crate) fn stage(&self, name: &str) -> Stage {
        if self.quiet || !std::io::stderr().is_terminal() {
            if self.start.elapsed() > PATIENCE {
                self.info(format_args!("{name}, after {} s", self.start.elapsed().as_secs()));
            }
            return Stage(ProgressBar::hidden());
        }
        let bar = ProgressBar::no_length()
            .with_style(style("{spinner} {msg} {elapsed}"))
            .with_message(name.to_owned());
        bar.enable_steady_tick(Duration::from_millis(120));
        Stage(bar)
    }
}
