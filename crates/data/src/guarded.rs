//! Other people's decoders, some of which panic on a damaged file.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use crate::{Error, Result};

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// Runs `decode`, and turns its error or its panic into ours. `what` is the format, with its article.
pub(crate) fn guarded<T, E: Display>(
    path: &Path,
    what: &str,
    decode: impl FnOnce() -> Result<T, E>,
) -> Result<T> {
    // Only a panic that is caught here goes unreported.
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |about| {
            if !IS_GUARDED.get() {
                earlier(about);
            }
        }));
    });
    let outer = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_GUARDED.set(outer);
    match outcome {
        Ok(outcome) => outcome.map_err(|error| Error::damaged(path, what, error)),
        Err(_) => Err(Error::damaged(path, what, "its parts do not fit together")),
    }
}
