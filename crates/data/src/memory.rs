//! Whether there is room for more, so that work is refused where it would end in a crash.

use std::path::Path;

use numeric::ErrorKind;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{Error, Result};

/// Less is not worth asking the system about.
const TRIFLE: usize = 4 << 20;
/// Kept free for buffers, and for what is allocated between two checks.
const HEADROOM: usize = 32 << 20;

/// The bytes left on the machine, and under every control group above this process.
fn free() -> Option<u64> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let nothing_else = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing_else);
    let group = system.process(own).and_then(|process| process.cgroup_limits());
    // A group's own count of free memory takes cached files for used memory.
    let group = group
        .filter(|group| group.total_memory < system.total_memory())
        .map(|group| group.total_memory.saturating_sub(group.rss));
    // Elsewhere swap grows as it is needed, so what is free now says little.
    let machine = cfg!(target_os = "linux").then(|| system.available_memory() + system.free_swap());
    group.into_iter().chain(machine).min()
}

/// Whether the process can use so many more bytes.
pub fn fits(bytes: usize) -> bool {
    if bytes < TRIFLE {
        return true;
    }
    let (bytes, mut trial) = (bytes.saturating_add(HEADROOM), Vec::<u8>::new());
    // Asking costs nothing until the memory is touched, and fails under `ulimit`.
    let granted = trial.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(&trial);
    granted && free().is_none_or(|free| bytes as u64 <= free)
}

/// What [`fits`] asks for.
pub fn megabytes_with_headroom(bytes: usize) -> usize {
    bytes.saturating_add(HEADROOM) / 1_000_000
}

pub(crate) fn shortage(bytes: usize, path: &Path) -> Error {
    let megabytes = megabytes_with_headroom(bytes);
    let problem = format!("it does not fit in memory, where it needs at least {megabytes} MB more");
    let error = Error::new(path, problem, "use a smaller part of it, or allow more memory");
    error.of_kind(ErrorKind::OutOfMemory)
}

/// Refuses the input at `path` unless so many more bytes [fit](fits).
pub fn require(bytes: usize, path: &Path) -> Result<()> {
    if fits(bytes) { Ok(()) } else { Err(shortage(bytes, path)) }
}

/// Makes room for `more` values, or says that memory has none.
#[inline]
pub(crate) fn reserve<T>(values: &mut Vec<T>, more: usize, path: &Path) -> Result<()> {
    if values.capacity() - values.len() >= more {
        return Ok(());
    }
    // Doubling could ask for far more memory than the file needs.
    let more = more.max(values.len() / 8).max(8);
    let bytes = more.saturating_mul(size_of::<T>());
    require(bytes, path)?;
    values.try_reserve_exact(more).map_err(|_| shortage(bytes, path))
}
