//! Getting a finished picture onto a window.

use std::rc::Rc;

use anyhow::{Result, ensure};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use vulkan_physics::ash::{Device, khr, vk};
use winit::window::Window;

use crate::renderer::{Context, Objects, Target};

/// A window's surface and swapchain, which must be dropped before the window.
pub struct Swapchain {
    pub size: vk::Extent2D,
    functions: khr::swapchain::Device,
    handle: vk::SwapchainKHR,
    /// Each image, with the semaphore that its presentation waits for.
    images: Vec<(vk::Image, vk::Semaphore)>,
    /// The semaphore that acquiring an image signals, for each frame in flight.
    acquired: Vec<vk::Semaphore>,
    objects: Objects,
}

/// An image of the swapchain, and the semaphores on both sides of the work on it.
pub struct Acquired {
    index: u32,
    pub before: vk::Semaphore,
    pub after: vk::Semaphore,
}

impl Swapchain {
    /// Makes a swapchain, or returns `None` while the window has no area.
    pub fn new(context: &Rc<Context>, window: &Window, frames_in_flight: usize) -> Result<Option<Self>> {
        let Context { loader, instance, physical_device, queue_family, .. } = &**context;
        let surfaces = khr::surface::Instance::new(loader, instance);
        let functions = khr::swapchain::Device::new(instance, &context.device);
        let mut objects = Objects::new(context);
        // SAFETY: the window outlives the surface, and the surface its swapchain.
        unsafe {
            let surface = ash_window::create_surface(
                loader,
                instance,
                window.display_handle()?.as_raw(),
                window.window_handle()?.as_raw(),
                None,
            )?;
            let owner = surfaces.clone();
            objects.on_drop(move |_| owner.destroy_surface(surface, None));
            ensure!(
                surfaces.get_physical_device_surface_support(*physical_device, *queue_family, surface)?,
                "the device cannot present to this display"
            );

            let formats = surfaces.get_physical_device_surface_formats(*physical_device, surface)?;
            let is_srgb = |each: &&vk::SurfaceFormatKHR| {
                matches!(each.format, vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB)
            };
            let format = formats.iter().find(is_srgb).unwrap_or(&formats[0]);
            let limits = surfaces.get_physical_device_surface_capabilities(*physical_device, surface)?;
            let own_size = vk::Extent2D { width: window.inner_size().width, height: window.inner_size().height };
            let size = if limits.current_extent.width == u32::MAX { own_size } else { limits.current_extent };
            if size.width == 0 || size.height == 0 {
                return Ok(None);
            }

            let info = vk::SwapchainCreateInfoKHR::default()
                .surface(surface)
                .min_image_count(limits.min_image_count)
                .image_extent(size);
            let info = info.image_format(format.format).image_color_space(format.color_space).image_array_layers(1);
            let info = info.image_usage(vk::ImageUsageFlags::TRANSFER_DST).pre_transform(limits.current_transform);
            // The lowest bit is OPAQUE, where that is offered.
            let lowest_alpha = 1 << limits.supported_composite_alpha.as_raw().trailing_zeros();
            let info = info
                .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(lowest_alpha))
                .present_mode(vk::PresentModeKHR::FIFO)
                .clipped(true);
            let handle = functions.create_swapchain(&info, None)?;
            let owner = functions.clone();
            objects.on_drop(move |_| owner.destroy_swapchain(handle, None));

            let mut semaphore =
                || objects.make(Device::create_semaphore, Device::destroy_semaphore, Default::default());
            let images = functions
                .get_swapchain_images(handle)?
                .into_iter()
                .map(|image| Ok((image, semaphore()?)))
                .collect::<Result<_>>()?;
            let acquired = (0..frames_in_flight).map(|_| semaphore()).collect::<Result<_>>()?;
            Ok(Some(Self { size, functions, handle, images, acquired, objects }))
        }
    }

    /// Acquires the next image, or returns `None` if the swapchain must be made anew.
    ///
    /// # Safety
    /// The last frame at this place in the ring has run.
    pub unsafe fn acquire(&self, place: usize) -> Result<Option<Acquired>> {
        let before = self.acquired[place];
        // SAFETY: so nothing waits for the semaphore.
        match unsafe { self.functions.acquire_next_image(self.handle, u64::MAX, before, vk::Fence::null()) } {
            Ok((index, _)) => Ok(Some(Acquired { index, before, after: self.images[index as usize].1 })),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// # Safety
    /// `commands` is recording, and has just drawn into `target`, which has this size.
    pub unsafe fn copy(&self, commands: vk::CommandBuffer, target: &Target, to: &Acquired) {
        use vk::{AccessFlags as Access, ImageLayout as Layout, PipelineStageFlags as Stages};
        let device = &self.objects.context.device;
        let image = self.images[to.index as usize].0;
        let whole =
            vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR).level_count(1).layer_count(1);
        let barrier = vk::ImageMemoryBarrier::default().image(image).subresource_range(whole);
        let before = barrier.new_layout(Layout::TRANSFER_DST_OPTIMAL).dst_access_mask(Access::TRANSFER_WRITE);
        let after = barrier
            .old_layout(Layout::TRANSFER_DST_OPTIMAL)
            .new_layout(Layout::PRESENT_SRC_KHR)
            .src_access_mask(Access::TRANSFER_WRITE);
        let corners =
            [vk::Offset3D::default(), vk::Offset3D { x: self.size.width as i32, y: self.size.height as i32, z: 1 }];
        let region = vk::ImageBlit {
            src_subresource: Target::LAYER,
            src_offsets: corners,
            dst_subresource: Target::LAYER,
            dst_offsets: corners,
        };
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_pipeline_barrier(
                commands,
                Stages::TRANSFER,
                Stages::TRANSFER,
                Default::default(),
                &[],
                &[],
                &[before],
            );
            device.cmd_blit_image(
                commands,
                target.picture,
                Layout::TRANSFER_SRC_OPTIMAL,
                image,
                Layout::TRANSFER_DST_OPTIMAL,
                &[region],
                vk::Filter::NEAREST,
            );
            device.cmd_pipeline_barrier(
                commands,
                Stages::TRANSFER,
                Stages::BOTTOM_OF_PIPE,
                Default::default(),
                &[],
                &[],
                &[after],
            );
        }
    }

    /// Presents the image, and returns whether the swapchain still suits the window.
    ///
    /// # Safety
    /// The work that signals `image.after` has been submitted.
    pub unsafe fn present(&self, image: Acquired) -> Result<bool> {
        let waits = [image.after];
        let swapchains = [self.handle];
        let indices = [image.index];
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&waits).swapchains(&swapchains).image_indices(&indices);
        // SAFETY: the caller's promise.
        match unsafe { self.functions.queue_present(self.objects.context.queue, &info) } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(false),
            suboptimal => Ok(!suboptimal?),
        }
    }
}
