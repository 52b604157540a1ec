//! A Vulkan device and what all its users share.

use std::ffi::CString;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use ash::vk;
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::adapter::Adapter;
use super::check::During;
use super::faults::{self, Call};
use super::instance::Owner;
use super::kernel::{KernelCode, MAX_BINDINGS, Variant};
use super::pipeline_cache::PipelineCache;
use super::pipelines::{Pipeline, Pipelines};
use super::requirements::Requirements;
use super::shared_device::SharedDevice;
use crate::common::{Tuning, lock};
use crate::{Error, Result};

/// A wait that lacks memory is tried this many times, with this pause before each further try.
const WAIT_TRIES: u32 = 100;
const WAIT_PAUSE: Duration = Duration::from_millis(5);

#[derive(Default)]
pub struct DeviceOptions<'a> {
    pub timestamps: bool,
    pub validation: bool,
    /// What `save_pipeline_cache` gave in an earlier run.
    pub saved_pipelines: &'a [u8],
    pub pipeline_flags: vk::PipelineCreateFlags,
}

#[cfg_attr(feature = "testing", derive(Clone))]
pub struct Device {
    pub vulkan: ash::Device,
    pub adapter: Adapter,
    pub queue_family: u32,
    /// The family whose queues use the draw buffers too. It may be the same.
    pub draw_queue_family: u32,
    queue: Arc<Mutex<vk::Queue>>,
    /// The valid bits of the queue's timestamps.
    timestamp_bits: u32,
    wants_timestamps: bool,
    pub allocator: Arc<Mutex<Allocator>>,
    /// The most storage buffers in any descriptor set.
    pub buffers_per_set: u32,
    pipelines: Arc<Pipelines>,
    debug_utils: Option<ash::ext::debug_utils::Device>,
    /// The instance and device, if this crate created them. Last, so that they are dropped after all else.
    _owner: Option<Arc<Owner>>,
}

impl Device {
    /// # Safety
    /// The handles in `shared` must be valid, belong together and outlive the result. No other thread may use the
    /// queue during `submit`.
    pub unsafe fn lent(shared: SharedDevice, requirements: &Requirements, options: &DeviceOptions) -> Result<Self> {
        requirements.check_version("the instance's API version", shared.api_version)?;
        // SAFETY: the caller's promise, and the versions are checked first.
        unsafe {
            requirements.check(&shared.instance, shared.physical_device, shared.queue_family)?;
            let mut adapters = vec![Adapter::read(&shared.instance, shared.physical_device)];
            faults::disguise(&mut adapters);
            Self::new(shared, adapters.swap_remove(0), options, None)
        }
    }

    /// # Safety
    /// As for `lent`, and the device meets the requirements.
    pub(super) unsafe fn new(
        shared: SharedDevice,
        adapter: Adapter,
        options: &DeviceOptions,
        owner: Option<Owner>,
    ) -> Result<Self> {
        let SharedDevice { instance, physical_device, device: vulkan, queue_family, draw_queue_family, .. } = shared;
        // SAFETY: the handles are valid.
        let families = unsafe { instance.get_physical_device_queue_family_properties(physical_device) };
        if draw_queue_family as usize >= families.len() {
            return Err(Error::Unsupported(format!("a queue family {draw_queue_family}")));
        }
        let timestamp_bits = families[queue_family as usize].timestamp_valid_bits;
        let allocator = match shared.allocator {
            Some(lent) => lent,
            None => own_allocator(&instance, physical_device, &vulkan)?,
        };
        let cache = PipelineCache::new(&vulkan, &adapter, shared.pipeline_cache, options.saved_pipelines)?;

        Ok(Self {
            queue_family,
            draw_queue_family,
            queue: Arc::new(Mutex::new(shared.queue)),
            timestamp_bits,
            wants_timestamps: options.timestamps,
            allocator,
            // SAFETY: whatever records a pipeline holds the device.
            pipelines: Arc::new(unsafe { Pipelines::new(&vulkan, &adapter, cache, options.pipeline_flags) }),
            buffers_per_set: buffers_per_set(&adapter),
            debug_utils: shared.debug_names.then(|| ash::ext::debug_utils::Device::new(&instance, &vulkan)),
            adapter,
            vulkan,
            _owner: owner.map(Arc::new),
        })
    }

    /// The same queue and pipelines, with other options and in the present disguise.
    #[cfg(feature = "testing")]
    pub fn twin(&self, options: &DeviceOptions) -> Self {
        let mut adapters = vec![self.adapter.clone()];
        faults::disguise(&mut adapters);
        let adapter = adapters.swap_remove(0);
        assert_eq!(super::pipelines::tuned_constants(&adapter.tuning), self.pipelines.tuned);
        Self {
            wants_timestamps: options.timestamps,
            buffers_per_set: buffers_per_set(&adapter),
            adapter,
            ..self.clone()
        }
    }

    /// The valid bits of a timestamp, if timing is both wanted and supported.
    pub fn timestamp_mask(&self) -> Option<u64> {
        (self.wants_timestamps && self.timestamp_bits > 0).then(|| u64::MAX >> (64 - self.timestamp_bits.min(64)))
    }

    pub fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.adapter.properties.limits
    }

    pub fn tuning(&self) -> &Tuning {
        &self.adapter.tuning
    }

    pub fn can_bind(&self, kernel: &KernelCode) -> bool {
        kernel.storage_buffers() <= self.buffers_per_set
    }

    /// The pipeline of a variant. If it has to be compiled first, that adds one to `compiled`.
    pub fn pipeline(&self, variant: &Variant, compiled: &mut u64) -> Result<Pipeline> {
        self.pipelines.get(variant, |handle| {
            self.set_name(handle, &variant.to_string());
            *compiled += 1;
        })
    }

    /// Compiles those of these variants that have no pipeline yet, in their order, on a thread for each core. They
    /// are not rayon's threads, since a step on the CPU would have to wait for any that it had taken.
    pub fn compile(&self, variants: &[Variant]) -> Result<()> {
        let next = AtomicUsize::new(0);
        let work = || {
            let mut taken = std::iter::from_fn(|| variants.get(next.fetch_add(1, Relaxed)));
            taken.try_for_each(|variant| self.pipeline(variant, &mut 0).map(drop))
        };
        let threads = thread::available_parallelism().map_or(1, usize::from).min(variants.len());
        thread::scope(|scope| {
            // Where no more threads can be had, the caller's does it all.
            let helpers: Vec<_> = (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, work)).collect();
            let own = work();
            helpers
                .into_iter()
                .map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)))
                .fold(own, Result::and)
        })
    }

    pub fn save_pipeline_cache(&self) -> Result<Vec<u8>> {
        self.pipelines.save_cache()
    }

    pub fn set_name(&self, object: impl vk::Handle, name: &str) {
        let Some(debug_utils) = &self.debug_utils else { return };
        let name = CString::new(format!("vulkan-physics {name}")).unwrap_or_default();
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(&name);
        // SAFETY: the object was just made on this device. A name that fails to stick does no harm.
        let _ = unsafe { debug_utils.set_debug_utils_object_name(&info) };
    }

    /// # Safety
    /// The buffer must be ready to submit, and the fence unsignalled.
    pub unsafe fn submit(&self, commands: vk::CommandBuffer, fence: vk::Fence) -> Result<()> {
        faults::before(Call::Submit)?;
        let submission = vk::SubmitInfo::default().command_buffers(std::slice::from_ref(&commands));
        // SAFETY: the lock keeps our threads off the queue, and the user's promise keeps theirs.
        unsafe { self.vulkan.queue_submit(*lock(&self.queue), &[submission], fence) }.during("vkQueueSubmit")
    }

    /// Waits for a submission. After any error but a lost device, it may still be running.
    ///
    /// # Safety
    /// The fence must be that of a submission.
    pub unsafe fn wait(&self, fence: vk::Fence) -> Result<()> {
        let wait = || {
            // SAFETY: the caller's promise.
            unsafe { self.vulkan.wait_for_fences(&[fence], true, u64::MAX) }.during("vkWaitForFences")?;
            faults::before(Call::Wait)
        };
        for _ in 1..WAIT_TRIES {
            match wait() {
                Err(Error::OutOfMemory(_)) => thread::sleep(WAIT_PAUSE),
                result => return result,
            }
        }
        wait()
    }
}

fn buffers_per_set(adapter: &Adapter) -> u32 {
    adapter.storage_buffers().min(MAX_BINDINGS)
}

fn own_allocator(
    instance: &ash::Instance,
    physical_device: vk::PhysicalDevice,
    device: &ash::Device,
) -> Result<Arc<Mutex<Allocator>>> {
    const MIB: u64 = 1 << 20;
    let allocator = Allocator::new(&AllocatorCreateDesc {
        instance: instance.clone(),
        device: device.clone(),
        physical_device,
        debug_settings: Default::default(),
        buffer_device_address: false,
        allocation_sizes: AllocationSizes::new(16 * MIB, 16 * MIB).with_max_device_memblock_size(256 * MIB),
    });
    allocator
        .map(|allocator| Arc::new(Mutex::new(allocator)))
        .map_err(|error| Error::OutOfMemory(format!("the allocator: {error}")))
}
