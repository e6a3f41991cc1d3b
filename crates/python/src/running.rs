//! Work on other threads, while the calling one listens for Ctrl-C and passes on what it hears.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use gasmap::{Message, Observer, Severity, Stage};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::{raised, spelled};

const TICK: Duration = Duration::from_millis(100);

enum Event {
    Started(Stage),
    Warned(String),
    Ended,
}

struct Relay {
    events: Sender<Event>,
    /// The bits of a share, or of NaN where none is known.
    share: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Relay {
    fn send(&self, event: Event) {
        self.events.send(event).expect("the listener outlives the work");
    }
}

impl Observer for Relay {
    fn started(&self, stage: Stage) {
        self.progress(f64::NAN);
        self.send(Event::Started(stage));
    }

    fn progress(&self, share: f64) {
        self.share.store(share.to_bits(), Ordering::Relaxed);
    }

    fn note(&self, severity: Severity, message: &Message) {
        if severity == Severity::Warning {
            self.send(Event::Warned(spelled(message)));
        }
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// Ends the listening, even after a panic.
struct Ending<'a>(&'a Relay);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.send(Event::Ended);
    }
}

/// Does `work` under a `Monitor`, or with `None` in silence on all cores.
///
/// Each call has threads of its own, since a lasting pool would not survive a `fork`. So all that may
/// use rayon belongs in `work`.
pub(crate) fn run<T: Send>(
    monitor: &Bound<'_, PyAny>,
    work: impl FnOnce(&dyn Observer) -> gasmap::Result<T> + Send,
) -> PyResult<T> {
    let (mut work, mut outcome) = (Some(work), None);
    listen(monitor, &mut |observer| outcome = work.take().map(|work| work(observer)))?;
    outcome.expect("the work has ended").map_err(raised)
}

fn listen(
    monitor: &Bound<'_, PyAny>,
    work: &mut (dyn FnMut(&dyn Observer) + Send),
) -> PyResult<()> {
    let threads = if monitor.is_none() { 0 } else { monitor.getattr("threads")?.extract()? };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
        PyRuntimeError::new_err(format!("cannot start the threads: {error}; lower `n_jobs`"))
    })?;
    let (events, heard) = mpsc::channel();
    let relay = Relay { events, share: f64::NAN.to_bits().into(), is_cancelled: false.into() };
    let (py, heard) = (monitor.py(), Mutex::new(heard));
    let next = || py.detach(|| heard.lock().expect("one thread listens").recv_timeout(TICK));
    pool.in_place_scope(|scope| {
        scope.spawn(|_| work(Ending(&relay).0));
        let (mut stage, mut outcome) = ("Working".to_owned(), Ok(()));
        loop {
            match next() {
                Ok(Event::Ended) | Err(RecvTimeoutError::Disconnected) => return outcome,
                _ if outcome.is_err() || monitor.is_none() => {}
                Ok(Event::Started(new)) => stage = new.to_string(),
                Ok(Event::Warned(text)) => {
                    outcome = monitor.call_method1("warn", (text,)).map(drop)
                }
                Err(RecvTimeoutError::Timeout) => {
                    let share = f64::from_bits(relay.share.load(Ordering::Relaxed));
                    outcome = monitor.call_method1("show", (&stage, share)).map(drop);
                }
            }
            outcome = outcome.and_then(|()| py.check_signals());
            relay.is_cancelled.store(outcome.is_err(), Ordering::Relaxed);
        }
    })
}

/// For work that is short.
pub(crate) fn quietly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> gasmap::Result<T> + Send,
) -> PyResult<T> {
    run(py.None().bind(py), |_| work())
}
