//! Results go to standard output; everything else goes to standard error.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use pipeline::{Message, Observer, Severity, Stage};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::command::failure::Failure;

const BAR_LENGTH: f64 = 1000.0;
/// Without a terminal, stages are named once the work has gone on for so long.
const PATIENCE: Duration = Duration::from_secs(5);

/// And a long stage says how far it has come so often.
const REMINDER: Duration = Duration::from_secs(30);

pub(crate) struct Console {
    /// As typed, after the command's name.
    pub(crate) words: Vec<OsString>,
    quiet: bool,
    start: Instant,
    /// Shows the stage at hand, on a terminal.
    bar: Mutex<Option<ProgressBar>>,
    /// The stage at hand without a terminal, and when it was last spoken of.
    logged: Mutex<Option<(Stage, Instant)>>,
    /// The signal that has asked the run to stop, or 0.
    signal: Arc<AtomicUsize>,
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}

/// A user's text must not steer the terminal.
fn printable(text: impl Display) -> String {
    text.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

impl Console {
    pub(crate) fn new(quiet: bool, words: Vec<OsString>) -> Self {
        Self {
            words,
            quiet,
            start: Instant::now(),
            bar: Mutex::default(),
            logged: Mutex::default(),
            signal: Arc::default(),
        }
    }

    fn say(text: impl Display) {
        // With standard error closed, there is nobody to tell.
        let _ = writeln!(std::io::stderr(), "{}", printable(text));
    }

    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().expect("no thread panics while it draws")
    }

    pub(crate) fn info(&self, text: impl Display) {
        if !self.quiet {
            Self::say(text);
        }
    }

    pub(crate) fn error(&self, failure: &Failure) {
        Self::say(format_args!("error: {}", failure.0));
    }

    pub(crate) fn result(&self, text: impl Display) -> Result<(), Failure> {
        match writeln!(std::io::stdout(), "{}", printable(text)) {
            // A reader such as `head` has had enough.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Failure(format!("cannot write to standard output: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// A result that is also in the files.
    pub(crate) fn summary(&self, text: impl Display) -> Result<(), Failure> {
        if self.quiet { Ok(()) } else { self.result(text) }
    }

    /// From now on Ctrl-C cancels the work, and so never falls between two files' renaming.
    pub(crate) fn defer_signals(&self) {
        static DEFERRED: Once = Once::new();
        DEFERRED.call_once(|| {
            for signal in [SIGINT, SIGTERM] {
                // Where that fails the signal ends the run at once, which leaves the folder marked.
                let _ =
                    signal_hook::flag::register_usize(signal, self.signal.clone(), signal as usize);
            }
        });
    }

    /// Ends the process as the signal would have, which a shell's loop relies on.
    pub(crate) fn end_by_deferred_signal(&self) {
        if let signal @ 1.. = self.signal.load(Ordering::Relaxed) {
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
    }
}

impl Observer for Console {
    fn started(&self, stage: Stage) {
        if stage == Stage::WritingTables {
            self.defer_signals();
        }
        if !self.quiet && std::io::stderr().is_terminal() {
            let bar = ProgressBar::no_length()
                .with_style(style("{spinner} {msg} {elapsed}"))
                .with_message(stage.to_string());
            bar.enable_steady_tick(Duration::from_millis(120));
            *self.bar() = Some(bar);
            return;
        }
        *self.logged.lock().unwrap_or_else(PoisonError::into_inner) = Some((stage, Instant::now()));
        if self.start.elapsed() > PATIENCE {
            self.info(format_args!("{stage}, after {} s", self.start.elapsed().as_secs()));
        }
    }

    /// Turns the spinner into a bar.
    fn progress(&self, share: f64) {
        if let Some((stage, last)) =
            &mut *self.logged.lock().unwrap_or_else(PoisonError::into_inner)
            && last.elapsed() > REMINDER
        {
            *last = Instant::now();
            self.info(format_args!(
                "{stage}: {:.0}%, after {} s",
                100.0 * share,
                self.start.elapsed().as_secs()
            ));
        }
        let Some(bar) = &*self.bar() else { return };
        if bar.length().is_none() {
            bar.set_length(BAR_LENGTH as u64);
            bar.set_style(style("{spinner} {msg} {bar:30} {percent}% {elapsed}"));
        }
        bar.set_position((share * BAR_LENGTH) as u64);
    }

    fn finished(&self, _stage: Stage) {
        self.bar().take().inspect(ProgressBar::finish_and_clear);
    }

    fn note(&self, severity: Severity, message: &Message) {
        match severity {
            Severity::Warning => Self::say(format_args!("warning: {}", message.with_flags())),
            Severity::Detail => self.info(format_args!("  {}", message.with_flags())),
            _ => self.info(message.with_flags()),
        }
    }

    fn is_cancelled(&self) -> bool {
        self.signal.load(Ordering::Relaxed) != 0
    }
}
