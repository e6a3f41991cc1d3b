//! Opens the device that the settings name, and says which it is.

use numeric::{Device, Message, Observer, Processor, Severity};

use crate::{Result, Settings};

#[cfg(feature = "gpu")]
fn open_gpu() -> Result<Processor> {
    Ok(gpu::open()?)
}

#[cfg(not(feature = "gpu"))]
fn open_gpu() -> Result<Processor> {
    let wording = "`device` gpu needs the Cargo feature \"gpu\", which this build lacks; build with --features gpu, or use the Python package or a release archive";
    Err(crate::Error::of_setting("device", wording))
}

/// Never gives another kind of device than the one asked for.
pub fn open_device(device: Device, observer: &dyn Observer) -> Result<Processor> {
    let processor = if device == Device::Cpu { Processor::default() } else { open_gpu()? };
    if let Some(adapter) = processor.adapter() {
        observer.note(Severity::Info, &Message::plain(format_args!("GPU: {adapter}")));
    }
    if processor.is_software() {
        let problem =
            "the GPU is a software adapter, which runs on the CPU and is slower than that";
        observer.note(
            Severity::Warning,
            &Message::plain(problem).with_remedy("install a card's driver, or set `device` to cpu"),
        );
    }
    Ok(processor)
}

impl Settings {
    /// Where ELMVIS+'s batched search runs, and where the rows' neighbours and the scores are found.
    /// Default the CPU. A GPU needs the feature `gpu`, and each call opens it anew.
    pub fn device(mut self, device: Device) -> Self {
        (self.device, self.map.processor) = (device, Processor::default());
        self
    }

    /// With a device that is open already.
    pub fn on(mut self, processor: Processor) -> Self {
        self.device = if processor.adapter().is_some() { Device::Gpu } else { Device::Cpu };
        self.map.processor = processor;
        self
    }

    /// With its device open.
    pub fn ready(&self, observer: &dyn Observer) -> Result<Self> {
        match self.processor().adapter() {
            Some(_) => Ok(self.clone()),
            None => Ok(self.clone().on(open_device(self.device, observer)?)),
        }
    }

    pub(crate) fn processor(&self) -> &Processor {
        &self.map.processor
    }
}
