//! Asks RADV what it has made of each kernel.

use anyhow::{Context, Result, ensure};
use vulkan_physics::ash::khr::pipeline_executable_properties as executables;
use vulkan_physics::ash::vk;
use vulkan_physics::{SharedDevice, load_vulkan, testing};

/// RADV counts scratch for a whole wave.
const WAVE_SIZE: u64 = 64;

pub struct Compiled {
    pub name: String,
    /// Vector registers.
    pub registers: u64,
    /// For each invocation.
    pub scratch_bytes: u64,
    pub code_bytes: u64,
    pub assembly: String,
}

/// Compiles the variants that are wanted on the first device there is.
pub fn compile(is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Compiled>> {
    use vk::PipelineCreateFlags as Flags;
    // SAFETY: each handle is made before it is used, and none is destroyed before the program ends.
    unsafe {
        let loader = std::mem::ManuallyDrop::new(load_vulkan()?);
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
        let instance =
            loader.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let physical = *instance.enumerate_physical_devices()?.first().context("no device")?;
        let properties = instance.get_physical_device_properties(physical);
        ensure!(properties.vendor_id == 0x1002, "the first device is not AMD's; run scripts/check-isa");
        println!("device: {}", properties.device_name_as_c_str()?.to_string_lossy());

        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = [executables::NAME.as_ptr()];
        let mut feature =
            vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        let device = instance.create_device(physical, &info.push_next(&mut feature), None)?;
        let functions = executables::Device::new(&instance, &device);

        let shared =
            SharedDevice::new(&instance, vk::API_VERSION_1_2, physical, &device, 0, device.get_device_queue(0, 0));
        let flags = Flags::CAPTURE_STATISTICS_KHR | Flags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
        let mut compiled = Vec::new();
        testing::inspect_pipelines(shared, flags, is_wanted, |name, pipeline| {
            compiled.push(read(&functions, name, pipeline));
        })?;
        compiled.into_iter().collect()
    }
}

/// # Safety
/// The pipeline is of the functions' device, and was made to capture its statistics and its assembly.
unsafe fn read(functions: &executables::Device, name: &str, pipeline: vk::Pipeline) -> Result<Compiled> {
    let executable = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline);
    // SAFETY: the caller's promise. RADV's statistics are all 64-bit integers, and each text has the room it asked for.
    unsafe {
        let statistics = functions.get_pipeline_executable_statistics(&executable)?;
        let statistic = |name| {
            let found = statistics.iter().find(|each| each.name_as_c_str() == Ok(name));
            found.map(|each| each.value.u64).with_context(|| format!("the driver has no statistic {name:?}"))
        };

        let mut forms = functions.get_pipeline_executable_internal_representations(&executable)?;
        let mut texts: Vec<Vec<u8>> = forms.iter().map(|form| vec![0; form.data_size]).collect();
        forms.iter_mut().zip(&mut texts).for_each(|(form, text)| form.p_data = text.as_mut_ptr().cast());
        let fill = functions.fp().get_pipeline_executable_internal_representations_khr;
        fill(functions.device(), &executable, &mut (forms.len() as u32), forms.as_mut_ptr()).result()?;
        let assembly = forms.iter().position(|form| form.name_as_c_str() == Ok(c"Assembly")).context("no assembly")?;

        Ok(Compiled {
            name: name.into(),
            registers: statistic(c"VGPRs")?,
            scratch_bytes: statistic(c"Scratch size")? / WAVE_SIZE,
            code_bytes: statistic(c"Code size")?,
            assembly: String::from_utf8_lossy(&texts[assembly]).replace('\0', ""),
        })
    }
}
