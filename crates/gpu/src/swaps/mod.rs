//! ELMVIS+'s batched search. X is cut into chunks of rows, and Q, Z and B into slabs of neurons,
//! so that each fits a buffer. A round sends its sweeps' parameters, and reads back B and a count.

use std::ops::Range;

use numeric::device::{Swaps, Sweep};
use numeric::indices::inverse;
use numeric::{Matrix, Observer, Result, Rows, parallel};
use wgpu::{Buffer, ComputePipeline};

use crate::adapter::Gpu;
use crate::commands::Commands;

/// Rows whose share of B one thread sums, and the most runs of a chunk.
const RUN: usize = 256;
const MOST_RUNS: usize = 4096;

struct Slab {
    /// In fours.
    neurons: usize,
    basis: Buffer,
    scores: Buffer,
    coefficients: Buffer,
}

struct Kernels {
    scores: ComputePipeline,
    shares: ComputePipeline,
    total: ComputePipeline,
    sweep: ComputePipeline,
}

pub(crate) struct Search<'a> {
    gpu: &'a Gpu,
    commands: Commands<'a>,
    kernels: Kernels,
    points: usize,
    /// In fours.
    columns: usize,
    chunks: Vec<(Range<usize>, Buffer)>,
    slabs: Vec<Slab>,
    tours: Vec<Buffer>,
    /// Now, and before the last round.
    arrangements: [Buffer; 2],
    shares: Buffer,
    gains: Buffer,
    swaps: Buffer,
}

fn words(indices: &[usize]) -> Vec<u32> {
    indices.iter().map(|&index| index as u32).collect()
}

fn pieces(length: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length).step_by(most).map(move |start| start..length.min(start + most))
}

impl<'a> Search<'a> {
    pub(crate) fn new(
        gpu: &'a Gpu,
        (data, scale): (&dyn Rows, f64),
        basis: &Matrix,
        tours: &[Vec<usize>],
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        gpu.check_width(data.columns())?;
        let (points, columns, neurons) =
            (data.rows(), data.columns().div_ceil(4), basis.columns() / 4);
        let widest = gpu.room(16 * points.max(4 * columns), "four neurons")?.min(neurons);
        let runs = gpu.room(64 * columns * widest, "the coefficients")?.min(MOST_RUNS);
        let longest = gpu.room(16 * columns, "a row")?.min(RUN * runs).min(points);
        let mut commands = Commands::new(gpu, observer)?;

        let mut chunk = |rows: Range<usize>| {
            let values =
                parallel::fill_rows((rows.len(), 4 * columns), RUN, |block, out: &mut [f32]| {
                    for (row, out) in block.zip(out.chunks_mut(4 * columns)) {
                        data.read_row(rows.start + row, &mut out[..data.columns()]);
                        out.iter_mut()
                            .for_each(|value| *value = (f64::from(*value) * scale) as f32);
                    }
                });
            Ok((rows, commands.upload(values.values())?))
        };
        let chunks = pieces(points, longest).map(&mut chunk).collect::<Result<_>>()?;
        let mut slab = |own: Range<usize>| {
            let values = Vec::from_iter(
                basis.iter_rows().flat_map(|row| &row[4 * own.start..4 * own.end]).copied(),
            );
            let (scores, coefficients) =
                (gpu.buffer(values.len())?, gpu.buffer(16 * columns * own.len())?);
            Ok(Slab { neurons: own.len(), basis: commands.upload(&values)?, scores, coefficients })
        };
        Ok(Self {
            slabs: pieces(neurons, widest).map(&mut slab).collect::<Result<_>>()?,
            tours: tours.iter().map(|tour| commands.upload(&words(tour))).collect::<Result<_>>()?,
            kernels: Kernels {
                scores: gpu.kernel(include_str!("scores.wgsl"))?,
                shares: gpu.kernel(include_str!("shares.wgsl"))?,
                total: gpu.kernel(include_str!("total.wgsl"))?,
                sweep: gpu.kernel(include_str!("sweep.wgsl"))?,
            },
            arrangements: [gpu.buffer(2 * points)?, gpu.buffer(2 * points)?],
            shares: gpu.buffer(16 * columns * widest * longest.div_ceil(RUN))?,
            gains: gpu.buffer(points)?,
            swaps: gpu.buffer(1)?,
            gpu,
            commands,
            points,
            columns,
            chunks,
        })
    }

    /// Computes B afresh, so that no error builds up, and gives |B|².
    fn gain(&mut self) -> Result<f64> {
        let Self { commands, kernels, columns, shares, .. } = self;
        let mut gain = 0.0;
        for slab in &self.slabs {
            let blocks = *columns * slab.neurons;
            commands.clear(&slab.coefficients);
            for (rows, data) in &self.chunks {
                let runs = rows.len().div_ceil(RUN);
                let parameters = [rows.start, *columns, slab.neurons, rows.len(), RUN, self.points];
                let buffers = [data, &slab.basis, &self.arrangements[0], shares];
                commands.for_each(
                    &kernels.shares,
                    &parameters,
                    &buffers,
                    (runs * blocks, 16 * RUN),
                )?;
                commands.for_each(
                    &kernels.total,
                    &[4 * blocks, runs],
                    &[shares, &slab.coefficients],
                    (4 * blocks, 4 * runs),
                )?;
            }
            let coefficients: Vec<f32> = commands.read(&slab.coefficients, 16 * blocks)?;
            gain += coefficients
                .into_iter()
                .map(|value| f64::from(value) * f64::from(value))
                .sum::<f64>();
        }
        Ok(gain)
    }
}

impl Swaps for Search<'_> {
    fn start(&mut self, rows: &[usize]) -> Result<f64> {
        self.commands
            .write(&self.arrangements[0], &[words(rows), words(&inverse(rows))].concat())?;
        self.gain()
    }

    fn round(&mut self, sweeps: &[Sweep], least: f32) -> Result<(u64, f64)> {
        let Self { commands, kernels, arrangements: [now, before], columns, .. } = self;
        commands.copy(now, before);
        commands.clear(&self.swaps);
        for slab in &self.slabs {
            for (rows, data) in &self.chunks {
                let (parameters, buffers) = (
                    [rows.start, *columns, slab.neurons],
                    [data, &slab.coefficients, &slab.scores],
                );
                commands.for_each(
                    &kernels.scores,
                    &parameters,
                    &buffers,
                    (rows.len() * slab.neurons, 16 * *columns),
                )?;
            }
        }
        for sweep in sweeps {
            for (index, slab) in self.slabs.iter().enumerate() {
                let [is_first, is_last] =
                    [0, self.slabs.len() - 1].map(|end| usize::from(index == end));
                let parameters = [
                    self.points,
                    sweep.shift,
                    sweep.offset,
                    slab.neurons,
                    is_first,
                    is_last,
                    least.to_bits() as usize,
                ];
                let buffers = [
                    &self.tours[sweep.tour],
                    &slab.basis,
                    &slab.scores,
                    now,
                    &self.gains,
                    &self.swaps,
                ];
                // Its scattered reads cost far more than its multiplications.
                commands.for_each(
                    &kernels.sweep,
                    &parameters,
                    &buffers,
                    (sweep.pairs, 256 * slab.neurons),
                )?;
            }
        }
        let gain = self.gain()?;
        Ok((self.commands.read::<u32>(&self.swaps, 1)?[0].into(), gain))
    }

    fn rows(&mut self, before_last_round: bool) -> Result<Vec<usize>> {
        let rows: Vec<u32> =
            self.commands.read(&self.arrangements[usize::from(before_last_round)], self.points)?;
        let mut is_free = vec![true; self.points];
        let take =
            |row: u32| std::mem::take(is_free.get_mut(row as usize)?).then_some(row as usize);
        rows.into_iter()
            .map(take)
            .collect::<Option<_>>()
            .ok_or_else(|| self.gpu.fail("it has lost rows"))
    }
}
