//! Refuses work at once that would not fit in memory, where it would end in a crash.

use anyhow::{Result, ensure};

use crate::args::{GasArgs, MapArgs, Method, QualityName};
use crate::console::counted;
use crate::input::Input;
use crate::scoring::Plan;

/// Bytes that a command needs whatever the input, and for each row beyond its values.
const BASE: usize = 60_000_000;
const FOR_CLUSTERS: usize = 150;

/// The bytes left under this process's control group and on the machine, where Linux tells them.
fn available() -> Option<usize> {
    let number = |path: &str, key: &str| {
        let text = std::fs::read_to_string(path).ok()?;
        text.lines()
            .find_map(|line| line.strip_prefix(key))?
            .split_whitespace()
            .next()?
            .parse::<usize>()
            .ok()
    };
    let own = number("/proc/self/status", "VmRSS:")? * 1024;
    let machine =
        (number("/proc/meminfo", "MemAvailable:")? + number("/proc/meminfo", "SwapFree:")?) * 1024;
    let limits = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    limits
        .iter()
        .filter_map(|path| Some(number(path, "")?.saturating_sub(own)))
        .chain([machine])
        .min()
}

fn check(input: &Input, bytes: usize, remedy: &str) -> Result<()> {
    let bytes = bytes.saturating_add(BASE);
    // Asking costs nothing until the memory is touched, and fails under `ulimit`.
    let mut trial = Vec::<u8>::new();
    let granted = trial.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(&trial);
    ensure!(
        granted && available().is_none_or(|available| bytes <= available),
        "{}: {} need about {} MB more memory, which is not free; {remedy}",
        input.source.path.display(),
        counted(input.rows(), "row"),
        bytes / 1_000_000
    );
    Ok(())
}

/// Reduced rows are held twice, and the gas several times over while it is saved.
fn for_atlas(input: &Input, gas: &GasArgs, for_each_row: usize) -> usize {
    let components =
        gas.pca.unwrap_or(if gas.quality == Some(QualityName::Best) { 128 } else { 48 });
    let width =
        input.prepared.matrix.columns().min(if components == 0 { usize::MAX } else { components });
    let units = gas.units.unwrap_or((input.rows() / 5).min(800));
    input.rows() * (for_each_row + 8 * width) + units * width * 60
}

const SMALLER: &str =
    "fit a sample of the rows and use `gasmap apply` for the rest, or lower --pca";

pub(crate) fn check_clusters(input: &Input, gas: &GasArgs) -> Result<()> {
    check(input, for_atlas(input, gas, FOR_CLUSTERS), SMALLER)
}

pub(crate) fn check_map(input: &Input, args: &MapArgs) -> Result<()> {
    if args.method == Method::Elmvis {
        let for_each_row = FOR_CLUSTERS + 32 * args.neurons.unwrap_or(20).min(input.rows());
        return check(input, input.rows() * for_each_row, "use fewer rows, or lower --neurons");
    }
    let for_each_row = match args.gas.quality {
        _ if args.layout == Some(crate::args::Layout::Free) => FOR_CLUSTERS,
        Some(QualityName::Best) => 900,
        _ => 600,
    };
    check(input, for_atlas(input, &args.gas, for_each_row), SMALLER)
}

pub(crate) fn check_scores(input: &Input, plan: &Plan, layouts: usize) -> Result<()> {
    let for_each_row =
        4 * input.prepared.matrix.columns() + 60 * rayon::current_num_threads() + 24 * layouts;
    check(
        input,
        input.rows() * for_each_row + plan.scored_rows() * layouts * 80,
        "score fewer layouts, or lower --sample",
    )
}
