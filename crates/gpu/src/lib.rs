//! ELMVIS+'s batched search, exact neighbours and ranks, as compute shaders for Vulkan, Metal and
//! DirectX 12. Give what [`open`] returns to the `processor` of `ElmvisParams` or `ScoreParams`.
//!
//! ```no_run
//! let processor = gasmap_gpu::open()?;
//! println!("{}", processor.adapter().unwrap_or_default());
//! # Ok::<(), gasmap_gpu::Error>(())
//! ```

mod adapter;
mod commands;
mod distances;
mod swaps;

use std::sync::Arc;

#[doc(hidden)]
pub use adapter::{Gpu, Limits};
use numeric::device::{Accelerator, Distances, Space, Swaps};
pub use numeric::{Error, Processor, Result};
use numeric::{Matrix, Observer, Rows};

/// Opens the best adapter: a card of its own, else a built-in one, else one in software.
/// `WGPU_BACKEND` limits the choice to some interfaces, and `WGPU_ADAPTER_NAME` to the adapters
/// whose name holds that text.
pub fn open() -> Result<Processor> {
    Ok(Processor::of(Arc::new(Gpu::open(Limits::NONE)?)))
}

impl Accelerator for Gpu {
    fn name(&self) -> &str {
        &self.name
    }

    fn is_software(&self) -> bool {
        self.is_software
    }

    fn distances<'a>(
        &'a self,
        space: &'a dyn Space,
        observer: &'a dyn Observer,
    ) -> Result<Box<dyn Distances + 'a>> {
        Ok(Box::new(distances::Settler::new(self, space, observer)?))
    }

    fn swaps<'a>(
        &'a self,
        data: (&dyn Rows, f64),
        basis: &Matrix,
        tours: &[Vec<usize>],
        observer: &'a dyn Observer,
    ) -> Result<Box<dyn Swaps + 'a>> {
        Ok(Box::new(swaps::Search::new(self, data, basis, tours, observer)?))
    }
}
