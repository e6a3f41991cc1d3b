use std::cell::Cell;

use fearless_simd::Level;

const CACHE_LINE: usize = 64;

thread_local! {
    static LEVEL: Cell<Option<Level>> = const { Cell::new(None) };
}

/// The instruction set for this thread's kernels: the CPU's best, except inside [`Machine::run`].
#[inline]
pub(crate) fn level() -> Level {
    LEVEL.get().unwrap_or_else(Level::new)
}

/// Asks for `values` to be brought into the cache. Stable Rust can do so only on x86.
#[inline(always)]
pub fn prefetch<T>(values: &[T]) {
    for line in values.chunks((CACHE_LINE / size_of::<T>().max(1)).max(1)) {
        prefetch_line(line.as_ptr().cast());
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch_line(start: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};

    fearless_simd::kernel!(
        #[inline]
        fn ask(_token: Sse2, start: *const i8) {
            _mm_prefetch::<_MM_HINT_T1>(start);
        }
    );
    if let Some(token) = Level::baseline().as_sse2() {
        ask(token, start);
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch_line(_: *const i8) {}

/// An instruction set and a thread count, for showing that neither changes a result.
///
/// ```
/// use gasmap_numeric::{Machine, Metric};
///
/// let distance = || Metric::Euclidean.distance(&[0.1; 20], &[0.7; 20]);
/// for machine in Machine::all() {
///     assert_eq!(machine.run(distance), distance(), "{machine:?}");
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    level: Level,
    threads: usize,
}

impl Machine {
    /// Scalar code and every SIMD level that this CPU has, each with one, two and five threads.
    pub fn all() -> Vec<Self> {
        let mut levels = vec![Level::fallback()];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            let best = Level::new();
            levels.extend(best.as_sse2().map(Level::Sse2));
            levels.extend(best.as_sse4_2().map(Level::Sse4_2));
            levels.extend(best.as_avx2().map(Level::Avx2));
            levels.extend(best.as_avx512().map(Level::Avx512));
        }
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        levels.push(Level::new());
        levels
            .into_iter()
            .flat_map(|level| [1, 2, 5].map(|threads| Self { level, threads }))
            .collect()
    }

    /// Runs `work` in a thread pool of its own. Panics if the system cannot start the threads.
    pub fn run<T: Send>(self, work: impl FnOnce() -> T + Send) -> T {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .start_handler(move |_| LEVEL.set(Some(self.level)))
            .build()
            .expect("the system should start a few threads")
            .install(work)
    }
}
