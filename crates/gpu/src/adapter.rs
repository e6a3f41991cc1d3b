//! One open adapter: its limits, its buffers and kernels, and the first fault that it reported.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use numeric::{Error, Result};
use wgpu::{Buffer, BufferUsages, ComputePipeline, DeviceType, SubmissionIndex};

/// Threads of a workgroup, in every kernel.
pub(crate) const GROUP: usize = 256;
/// Mesa's software adapter ends a thread's loops after 65,535 turns in all, without a word.
const MOST_COLUMNS: usize = 32_768;
const STORAGE_BUFFERS: u32 = 6;
/// Larger buffers would gain nothing, and their copies on the host would cost memory.
const LARGEST_BUFFER: usize = 256 << 20;

/// What work is cut to.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Of one buffer.
    pub bytes: usize,
    /// Workgroups along one axis of a dispatch.
    pub groups: usize,
    /// Multiplications of one dispatch, and about those of one submission.
    pub work: usize,
}

impl Limits {
    /// Only the adapter's own hold.
    pub const NONE: Self = Self { bytes: usize::MAX, groups: usize::MAX, work: usize::MAX };
}

/// An open adapter.
#[derive(Debug)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) name: String,
    pub(crate) is_software: bool,
    pub(crate) limits: Limits,
    fault: Arc<OnceLock<Error>>,
    loss: Arc<OnceLock<Error>>,
}

fn failure(name: &str, cause: impl Display) -> Error {
    let cause = Vec::from_iter(cause.to_string().split_whitespace().map(str::to_owned)).join(" ");
    Error::Device(
        format!("the GPU, {name}, has failed ({cause})"),
        "free its memory or update its driver and run again, or set `device` to cpu",
    )
}

fn fault_of(name: &str, error: &wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => Error::DeviceMemory(name.to_owned()),
        other => failure(name, other),
    }
}

fn best_adapter() -> Result<wgpu::Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    // Past its budget a driver may swap to the host's memory, or lose the device.
    descriptor.memory_budget_thresholds.for_resource_creation = Some(97);
    let instance = wgpu::Instance::new(descriptor.with_env());
    let all = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let (wanted, names) = (
        std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default(),
        Vec::from_iter(all.iter().map(|adapter| adapter.get_info().name)),
    );
    let rank = |adapter: &wgpu::Adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::Cpu => 3,
        _ => 2,
    };
    let is_wanted = |adapter: &wgpu::Adapter| {
        adapter.get_info().name.to_lowercase().contains(&wanted.to_lowercase())
    };
    all.into_iter().filter(is_wanted).min_by_key(rank).ok_or_else(|| match names.is_empty() {
        true => Error::Device(
            "no GPU was found through Vulkan, Metal or DirectX 12".into(),
            "install its driver, on Linux with the Vulkan loader, or set `device` to cpu",
        ),
        false => Error::Device(
            format!("no GPU has \"{wanted}\" in its name, only {}", names.join("; ")),
            "change or unset WGPU_ADAPTER_NAME",
        ),
    })
}

impl Gpu {
    /// The device itself is held to the `lower` limits, so that work which exceeds them fails.
    pub fn open(lower: Limits) -> Result<Self> {
        let adapter = best_adapter()?;
        let (info, mut own) = (adapter.get_info(), adapter.limits());
        let name = format!("{} through {:?}", info.name, info.backend);
        let threads =
            own.max_compute_invocations_per_workgroup.min(own.max_compute_workgroup_size_x);
        if (threads as usize) < GROUP || own.max_storage_buffers_per_shader_stage < STORAGE_BUFFERS
        {
            let problem = format!(
                "the GPU, {name}, lacks workgroups of {GROUP} threads or {STORAGE_BUFFERS} storage buffers"
            );
            return Err(Error::Device(problem, "set `device` to cpu"));
        }
        // About a tenth of a second for a slow adapter of each kind. Windows allows two seconds.
        let work: u64 = match info.device_type {
            DeviceType::DiscreteGpu => 1 << 35,
            DeviceType::Cpu => 1 << 28,
            _ => 1 << 32,
        };
        let limits = Limits {
            bytes: own
                .max_buffer_size
                .min(own.max_storage_buffer_binding_size)
                .min(lower.bytes.min(LARGEST_BUFFER) as u64) as usize,
            groups: lower.groups.min(own.max_compute_workgroups_per_dimension as usize),
            work: work.min(lower.work as u64) as usize,
        };
        (own.max_buffer_size, own.max_storage_buffer_binding_size) =
            (limits.bytes as u64, limits.bytes as u64);
        own.max_compute_workgroups_per_dimension = limits.groups as u32;
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: own,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| failure(&name, cause))?;

        let [fault, loss]: [Arc<OnceLock<Error>>; 2] = Default::default();
        let (first, named) = (fault.clone(), name.clone());
        device
            .on_uncaptured_error(Arc::new(move |error| drop(first.set(fault_of(&named, &error)))));
        let (first, named) = (loss.clone(), name.clone());
        device.set_device_lost_callback(move |_, cause| {
            drop(first.set(failure(
                &named,
                format!("the device was lost: {cause}").trim_end_matches([':', ' ']),
            )))
        });
        Ok(Self {
            device,
            queue,
            name,
            is_software: info.device_type == DeviceType::Cpu,
            limits,
            fault,
            loss,
        })
    }

    /// Loses the device, as a reset of its driver would.
    pub fn lose(&self) {
        self.device.destroy();
    }

    /// Waits for a submission, or for all. `wgpu` panics if the device is lost meanwhile.
    pub(crate) fn poll(
        &self,
        submission_index: Option<SubmissionIndex>,
        patience: Duration,
    ) -> Result<(), String> {
        let until = wgpu::PollType::Wait { submission_index, timeout: Some(patience) };
        let outcome = catch_unwind(AssertUnwindSafe(|| self.device.poll(until)));
        outcome.or(Err("the device was lost"))?.map(drop).map_err(|cause| cause.to_string())
    }

    /// Tells the first fault, since later ones follow from it.
    pub(crate) fn check(&self) -> Result<()> {
        let Some(first) = self.fault.get().or(self.loss.get()) else { return Ok(()) };
        // A loss is reported only when the device is polled, after the faults that it has caused.
        let _ = self.poll(None, Duration::from_secs(2));
        let loss = self.loss.get().filter(|_| !matches!(first, Error::DeviceMemory(_)));
        Err(loss.unwrap_or(first).clone())
    }

    pub(crate) fn fail(&self, cause: impl Display) -> Error {
        self.fault.get_or_init(|| failure(&self.name, cause));
        self.check().expect_err("there is a fault now")
    }

    /// How many things of so many bytes fit in a buffer, which must be one at least.
    pub(crate) fn room(&self, bytes: usize, what: &str) -> Result<usize> {
        if bytes > self.limits.bytes {
            let Self { name, limits, .. } = self;
            let problem = format!(
                "{what} would take {bytes} bytes, and a buffer of the GPU, {name}, holds {}",
                limits.bytes
            );
            return Err(Error::Device(problem, "set `device` to cpu"));
        }
        Ok(self.limits.bytes / bytes.max(1))
    }

    pub(crate) fn check_width(&self, columns: usize) -> Result<()> {
        let problem =
            || format!("the rows have {columns} columns, and on a GPU the limit is {MOST_COLUMNS}");
        (columns <= MOST_COLUMNS)
            .then_some(())
            .ok_or_else(|| Error::Device(problem(), "set `device` to cpu"))
    }

    pub(crate) fn buffer_for(&self, bytes: usize, usage: BufferUsages) -> Result<Buffer> {
        let descriptor = wgpu::BufferDescriptor {
            label: None,
            size: bytes as u64,
            usage,
            mapped_at_creation: false,
        };
        let buffer = self.device.create_buffer(&descriptor);
        self.check().map(|()| buffer)
    }

    /// So many zeros of four bytes.
    pub(crate) fn buffer(&self, words: usize) -> Result<Buffer> {
        self.buffer_for(
            4 * words,
            BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
        )
    }

    pub(crate) fn kernel(&self, source: &str) -> Result<ComputePipeline> {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module =
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let kernel = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module,
            entry_point: None,
            // The one kernel that has such memory writes it before it reads it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        self.check().map(|()| kernel)
    }
}
