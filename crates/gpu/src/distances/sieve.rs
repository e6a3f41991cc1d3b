//! Rows on the device, and the passes of the distance kernel over them. All is in `f32` here.

use numeric::{Observer, Result, Rng, Rows, parallel};
use wgpu::{Buffer, ComputePipeline};

use crate::adapter::Gpu;
use crate::commands::Commands;

pub(super) const WRONG: &str = "it computes wrong distances";
const TILE: usize = 64;
/// With more queries at a time the device would be no busier.
const MOST_QUERIES: usize = 65_536;
/// The close calls of one query that are listed.
const CLOSE_CALLS: usize = 2048;

/// A squared distance on the device's scale, and a row.
pub(super) type Entry = (f32, usize);

/// What became of all rows for one query.
pub(super) struct Sifted {
    /// For each interval, the rows in the gap before it.
    pub(super) gaps: Vec<usize>,
    /// The rows within the intervals.
    pub(super) close: Vec<Entry>,
}

pub(super) struct Sieve<'a> {
    gpu: &'a Gpu,
    data: &'a dyn Rows,
    observer: &'a dyn Observer,
    /// A power of two that keeps squares far from both ends of `f32`.
    pub(super) scale: f64,
    /// Padded to a multiple of 4.
    pub(super) columns: usize,
    /// The row at each place. In random order, few rows get past a limit that earlier ones have set.
    order: Vec<usize>,
    chunks: Vec<Buffer>,
    chunk_tiles: usize,
    sieve: ComputePipeline,
    keep: ComputePipeline,
}

/// The buffers of one batch of queries, whose lines have `stride` values.
struct Pass<'a> {
    commands: Commands<'a>,
    stride: usize,
    capacity: usize,
    queries: Buffer,
    edges: Buffer,
    edge_count: usize,
    counts: Buffer,
    listed: Buffer,
}

impl<'a> Sieve<'a> {
    pub(super) fn new(
        gpu: &'a Gpu,
        data: &'a dyn Rows,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        gpu.check_width(data.columns())?;
        let largest = |row: &[f32]| row.iter().fold(0f32, |most, value| most.max(value.abs()));
        let reach = observer.map_rows(data, largest)?.into_iter().fold(0.0, f32::max);
        let (columns, mut order) =
            (data.columns().next_multiple_of(4), Vec::from_iter(0..data.rows()));
        Rng::new(0).shuffle(&mut order);
        let mut own = Self {
            gpu,
            data,
            observer,
            scale: libm::ldexp(1.0, 40 - libm::frexpf(reach).1),
            columns,
            order,
            chunks: Vec::new(),
            chunk_tiles: gpu.room(4 * TILE * columns, "64 rows")?,
            sieve: gpu.kernel(include_str!("sieve.wgsl"))?,
            keep: gpu.kernel(include_str!("keep.wgsl"))?,
        };
        let mut commands = Commands::new(gpu, observer)?;
        let chunks =
            own.order.chunks(TILE * own.chunk_tiles).map(|rows| commands.upload(&own.tiles(rows)));
        own.chunks = chunks.collect::<Result<_>>()?;
        commands.submit().map(|()| own)
    }

    fn tiles(&self, rows: &[usize]) -> Vec<f32> {
        let (data, scale) = (self.data, self.scale);
        let shape = (rows.len().div_ceil(TILE), TILE * self.columns);
        let tiles = parallel::fill_rows(shape, 1, |tile, out: &mut [f32]| {
            let mut values = vec![0.0; data.columns()];
            for (place, &row) in rows[TILE * tile.start..].iter().take(TILE).enumerate() {
                data.read_row(row, &mut values);
                let line = out[place..].iter_mut().step_by(TILE);
                line.zip(&values)
                    .for_each(|(out, &value)| *out = (f64::from(value) * scale) as f32);
            }
        });
        tiles.into_values()
    }

    /// How many queries go into a pass in which each has so many words in one buffer.
    fn batch(&self, words: usize) -> Result<usize> {
        let limits = self.gpu.limits;
        let tiles = self.gpu.room(4 * TILE * words.max(self.columns), "64 queries")?;
        let tiles = tiles.min(limits.groups).min(limits.work / (TILE * TILE * self.columns));
        Ok((TILE * tiles).clamp(TILE, MOST_QUERIES))
    }

    /// `edges` has a line of limits and then the other edges.
    fn begin(
        &self,
        queries: &[usize],
        edges: &[f32],
        count_lines: usize,
        capacity: usize,
    ) -> Result<Pass<'a>> {
        let (mut commands, stride) =
            (Commands::new(self.gpu, self.observer)?, queries.len().next_multiple_of(TILE));
        Ok(Pass {
            queries: commands.upload(&self.tiles(queries))?,
            edges: commands.upload(edges)?,
            edge_count: edges.len() / stride - 1,
            counts: self.gpu.buffer(count_lines * stride)?,
            listed: self.gpu.buffer(2 * capacity * stride)?,
            commands,
            stride,
            capacity,
        })
    }

    /// Takes the queries past all rows, a slab at a time. If only the nearest are `kept`, no slab is
    /// larger than all before it, so that about as many get in as are kept.
    fn scan(&self, pass: &mut Pass<'_>, kept: Option<usize>) -> Result<()> {
        let Pass { commands, stride, capacity, queries, edges, edge_count, counts, listed } = pass;
        let (rows, work) = (self.order.len(), *stride * TILE * self.columns);
        let widest = (self.gpu.limits.work / work).clamp(1, self.gpu.limits.groups);
        let mut done = 0;
        while TILE * done < rows {
            let (chunk, first) = (done / self.chunk_tiles, done % self.chunk_tiles);
            let left = (self.chunk_tiles - first).min(rows.div_ceil(TILE) - done);
            let tiles = left.min(widest).min(if kept.is_some() { done.max(1) } else { usize::MAX });
            let parameters =
                [self.columns, first, TILE * (done - first), rows, *stride, *edge_count, *capacity];
            let buffers = [&*queries, &self.chunks[chunk], edges, counts, listed];
            commands.dispatch(
                &self.sieve,
                &parameters,
                &buffers,
                [tiles, *stride / TILE],
                tiles * work,
            )?;
            if let Some(kept) = kept {
                commands.for_each(
                    &self.keep,
                    &[*stride, kept, *capacity],
                    &[edges, counts, listed],
                    (*stride, kept * kept),
                )?;
            }
            done += tiles;
        }
        Ok(())
    }

    /// Reads the lists, and lets `take` have each query's with its lines of counts. `lengths` tells from
    /// those how long a list is, unless it ran over.
    fn finish<T: Send>(
        &self,
        mut pass: Pass<'_>,
        queries: usize,
        length: impl Fn(&[usize]) -> Option<usize> + Sync,
        take: impl Fn(usize, &[usize], Vec<Entry>) -> Result<Option<T>> + Sync,
    ) -> Result<Vec<Option<T>>> {
        let stride = pass.stride;
        let counts: Vec<u32> = pass.commands.read(&pass.counts, pass.counts.size() as usize / 4)?;
        let counts = |query: usize| {
            Vec::from_iter(counts[query..].iter().step_by(stride).map(|&count| count as usize))
        };
        let longest = (0..queries).filter_map(|query| length(&counts(query))).max().unwrap_or(0);
        let listed: Vec<[u32; 2]> =
            pass.commands.read(&pass.listed, longest.clamp(1, pass.capacity) * stride)?;
        let (order, gpu) = (&self.order, self.gpu);
        let of_query = |query: usize| {
            let counts = counts(query);
            let Some(length) = length(&counts) else { return Ok(None) };
            let entry = |&[bits, place]: &[u32; 2]| {
                Some((f32::from_bits(bits), *order.get(place as usize)?))
            };
            let entries = listed[query..]
                .iter()
                .step_by(stride)
                .take(length)
                .map(entry)
                .collect::<Option<_>>();
            take(query, &counts, entries.ok_or_else(|| gpu.fail(WRONG))?)
        };
        self.observer
            .map_blocks(queries, TILE, |block| Vec::from_iter(block.map(of_query)))?
            .into_iter()
            .flatten()
            .collect()
    }

    /// Lets `take` have the index of each query and its `kept` nearest rows, nearest first. No other row is nearer than the last.
    pub(super) fn nearest<T: Send>(
        &self,
        queries: &[usize],
        kept: usize,
        take: impl Fn(usize, Vec<Entry>) -> Result<Option<T>> + Sync,
    ) -> Result<Vec<Option<T>>> {
        let capacity = 3 * kept + TILE;
        let (size, mut all) = (self.batch(2 * capacity)?, Vec::with_capacity(queries.len()));
        for batch in queries.chunks(size) {
            // One interval, from 0 to the limit.
            let mut edges = vec![0.0; 2 * batch.len().next_multiple_of(TILE)];
            edges[..batch.len()].fill(f32::MAX);
            let (mut pass, first) = (self.begin(batch, &edges, 3, capacity)?, all.len());
            self.scan(&mut pass, Some(kept))?;
            let length = |counts: &[usize]| (counts[1] == 0).then_some(counts[0]);
            all.extend(self.finish(pass, batch.len(), length, |index, _, entries| {
                take(first + index, entries)
            })?);
        }
        Ok(all)
    }

    /// Each query has the rising starts and ends of its intervals, which hold their starts only.
    pub(super) fn sift<T: Send>(
        &self,
        queries: &[usize],
        intervals: &[Vec<f32>],
        take: impl Fn(usize, Sifted) -> Result<Option<T>> + Sync,
    ) -> Result<Vec<Option<T>>> {
        let lines = intervals.iter().map(Vec::len).max().unwrap_or(0).max(2);
        let capacity = CLOSE_CALLS.min(self.gpu.room(8 * TILE, "64 queries")?);
        let (size, mut all) =
            (self.batch((2 * capacity).max(lines))?, Vec::with_capacity(queries.len()));
        for (batch, intervals) in queries.chunks(size).zip(intervals.chunks(size)) {
            let stride = batch.len().next_multiple_of(TILE);
            let mut edges = vec![f32::MAX; lines * stride];
            edges[..stride].fill(0.0);
            for (query, own) in intervals.iter().enumerate() {
                let Some((limit, others)) = own.split_last() else { continue };
                edges[query..]
                    .iter_mut()
                    .step_by(stride)
                    .zip([limit].into_iter().chain(others))
                    .for_each(|(out, edge)| *out = *edge);
            }
            let (mut pass, first) =
                (self.begin(batch, &edges, 1 + lines / 2, capacity)?, all.len());
            self.scan(&mut pass, None)?;
            let length = |counts: &[usize]| (counts[0] <= capacity).then_some(counts[0]);
            let take = |index, counts: &[usize], close| {
                take(first + index, Sifted { gaps: counts[1..].to_vec(), close })
            };
            all.extend(self.finish(pass, batch.len(), length, take)?);
        }
        Ok(all)
    }
}
