//! Work for the device, in order, submitted in portions between which it can be cancelled.

use std::sync::mpsc;
use std::time::Duration;

use bytemuck::Pod;
use numeric::{Observer, Result};
use wgpu::{Buffer, BufferUsages, CommandEncoder, ComputePass, ComputePipeline, SubmissionIndex};

use crate::adapter::{GROUP, Gpu};

/// Dispatches of one submission. Each has its parameters in a slot of one buffer.
const SLOTS: usize = 128;
/// The widest alignment that an adapter may ask for, in words.
const SLOT: usize = 64;
/// No portion takes so long on a device that still works.
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Commands<'a> {
    gpu: &'a Gpu,
    observer: &'a dyn Observer,
    /// It must end before its encoder does.
    pass: Option<ComputePass<'static>>,
    encoder: CommandEncoder,
    parameters: Vec<u32>,
    slots: Buffer,
    work: usize,
    running: Option<SubmissionIndex>,
}

impl<'a> Commands<'a> {
    pub(crate) fn new(gpu: &'a Gpu, observer: &'a dyn Observer) -> Result<Self> {
        let slots =
            gpu.buffer_for(4 * SLOT * SLOTS, BufferUsages::UNIFORM | BufferUsages::COPY_DST)?;
        let encoder = gpu.device.create_command_encoder(&Default::default());
        Ok(Self {
            gpu,
            observer,
            pass: None,
            encoder,
            parameters: Vec::new(),
            slots,
            work: 0,
            running: None,
        })
    }

    /// Binding 0 has the `parameters` as `u32`, and the `buffers` follow.
    pub(crate) fn dispatch(
        &mut self,
        kernel: &ComputePipeline,
        parameters: &[usize],
        buffers: &[&Buffer],
        groups: [usize; 2],
        work: usize,
    ) -> Result<()> {
        if self.parameters.len() == SLOT * SLOTS
            || self.work > 0 && self.work + work > self.gpu.limits.work
        {
            self.submit()?;
        }
        let start = self.parameters.len();
        self.parameters.extend(parameters.iter().map(|&value| value as u32));
        self.parameters.resize(start + SLOT, 0);
        let slot = wgpu::BufferBinding {
            buffer: &self.slots,
            offset: 4 * start as u64,
            size: wgpu::BufferSize::new(4 * SLOT as u64),
        };
        let resources = [wgpu::BindingResource::Buffer(slot)]
            .into_iter()
            .chain(buffers.iter().map(|buffer| buffer.as_entire_binding()));
        let entries = Vec::from_iter(
            resources
                .zip(0..)
                .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }),
        );
        let layout = &kernel.get_bind_group_layout(0);
        let bound = self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        });
        let pass = self.pass.get_or_insert_with(|| {
            self.encoder.begin_compute_pass(&Default::default()).forget_lifetime()
        });
        pass.set_pipeline(kernel);
        pass.set_bind_group(0, &bound, &[]);
        pass.dispatch_workgroups(groups[0] as u32, groups[1] as u32, 1);
        self.work += work;
        Ok(())
    }

    /// Runs so many threads, each with so much work, in as many dispatches as that takes. The first
    /// two parameters of each are where its threads start and end.
    pub(crate) fn for_each(
        &mut self,
        kernel: &ComputePipeline,
        parameters: &[usize],
        buffers: &[&Buffer],
        (threads, work): (usize, usize),
    ) -> Result<()> {
        let limits = self.gpu.limits;
        let most = GROUP * (limits.work / (GROUP * work)).clamp(1, limits.groups);
        (0..threads).step_by(most).try_for_each(|first| {
            let count = most.min(threads - first);
            self.dispatch(
                kernel,
                &[&[first, first + count], parameters].concat(),
                buffers,
                [count.div_ceil(GROUP), 1],
                count * work,
            )
        })
    }

    pub(crate) fn copy(&mut self, from: &Buffer, to: &Buffer) {
        self.pass = None;
        self.encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size().min(to.size()));
    }

    pub(crate) fn clear(&mut self, buffer: &Buffer) {
        self.pass = None;
        self.encoder.clear_buffer(buffer, 0, None);
    }

    /// Takes effect after the commands so far.
    pub(crate) fn write<T: Pod>(&mut self, buffer: &Buffer, values: &[T]) -> Result<()> {
        self.submit()?;
        self.gpu.queue.write_buffer(buffer, 0, bytemuck::cast_slice(values));
        self.gpu.check()
    }

    pub(crate) fn upload<T: Pod>(&mut self, values: &[T]) -> Result<Buffer> {
        let buffer = self.gpu.buffer(size_of_val(values) / 4)?;
        self.write(&buffer, values).map(|()| buffer)
    }

    /// The first `count` values, once all commands so far have run.
    pub(crate) fn read<T: Pod>(&mut self, buffer: &Buffer, count: usize) -> Result<Vec<T>> {
        let copy = self
            .gpu
            .buffer_for(count * size_of::<T>(), BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        self.copy(buffer, &copy);
        self.submit()?;
        let (sender, mapped) = mpsc::channel();
        copy.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        self.wait(None)?;
        let outcome = mapped.recv_timeout(PATIENCE).map_err(|cause| self.gpu.fail(cause))?;
        outcome.map_err(|cause| self.gpu.fail(cause))?;
        let bytes = copy.get_mapped_range(..).map_err(|cause| self.gpu.fail(cause))?;
        Ok(bytemuck::pod_collect_to_vec(&bytes))
    }

    /// The device has the next portion while the host waits for the one before it.
    pub(crate) fn submit(&mut self) -> Result<()> {
        let Gpu { device, queue, .. } = self.gpu;
        (self.pass, self.work) = (None, 0);
        queue.write_buffer(
            &self.slots,
            0,
            bytemuck::cast_slice(&std::mem::take(&mut self.parameters)),
        );
        let encoder = std::mem::replace(
            &mut self.encoder,
            device.create_command_encoder(&Default::default()),
        );
        let Some(submitted) = queue.submit([encoder.finish()]) else {
            return self.wait(None).and(Err(self.gpu.fail("it took no more work")));
        };
        self.running.replace(submitted).map_or(Ok(()), |earlier| self.wait(Some(earlier)))?;
        self.gpu.check().and_then(|()| self.observer.check())
    }

    fn wait(&self, submission_index: Option<SubmissionIndex>) -> Result<()> {
        self.gpu.poll(submission_index, PATIENCE).map_err(|cause| self.gpu.fail(cause))?;
        self.gpu.check()
    }
}
