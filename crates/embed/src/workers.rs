//! Runs jobs side by side, each on one core, so that no vector depends on the number of cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;

use crate::Result;

/// The one thread on which a worker lets the engine run.
pub(crate) type Core = Arc<rten::ThreadPool>;

/// Gives each result to `take` as it comes, on this thread. The first error ends the work.
pub(crate) fn run<J: Sync, T: Send>(
    jobs: &[J],
    work: impl Fn(&J, &Core) -> Result<T> + Sync,
    mut take: impl FnMut(&J, T) -> Result<()>,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for _ in 0..rayon::current_num_threads().min(jobs.len()) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            scope.spawn(move || {
                let core = Arc::new(rten::ThreadPool::with_num_threads(1));
                while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
                    if sender.send((job, work(job, &core))).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        receiver.into_iter().try_for_each(|(job, result)| take(job, result?))
    })
}
