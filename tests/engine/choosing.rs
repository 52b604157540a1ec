//! Finding, listing and choosing devices.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use testkit::device::{self, disguised};
use testkit::harness::*;
use vulkan_physics::ash::vk;
use vulkan_physics::glam::Vec3;
use vulkan_physics::testing::{self, Adapter, Call, REFUSED, set_fault_hook, with_seams};
use vulkan_physics::{Backend, Error, FallbackReason, GpuConfig, GpuPhysics, World};

/// Leaves copies of the best device under these names, each passing for a discrete GPU.
fn cards(adapters: &mut Vec<Adapter>, names: &[&str]) {
    let mut card = adapters[0].clone();
    card.properties.device_type = vk::PhysicalDeviceType::DISCRETE_GPU;
    *adapters = names.iter().map(|name| Adapter { name: (*name).into(), ..card.clone() }).collect();
}

fn new_world(disguise: fn(&mut Vec<Adapter>)) -> World {
    disguised(disguise, || World::new(config()).unwrap())
}

#[test]
fn any_listed_device_can_be_chosen() {
    let two = |adapters: &mut Vec<Adapter>| {
        cards(adapters, &["small", "large"]);
        adapters[0].properties.device_type = vk::PhysicalDeviceType::INTEGRATED_GPU;
    };
    let offered = disguised(two, || GpuPhysics::list().unwrap());
    assert_eq!(
        Vec::from_iter(offered.iter().map(|info| (&info.name[..], &info.refusal))),
        [("large", &None), ("small", &None)]
    );
    assert!(offered.iter().all(|info| info.memory_bytes > 0 && info.uuid != [0; 16]));
    assert!(offered[1].to_string().starts_with("small (integrated, "));
    for info in &offered {
        let gpu = disguised(two, || GpuPhysics::headless_on(info, GpuConfig::default()).unwrap());
        assert_eq!(gpu.device_name(), info.name);
    }
    assert_names(
        GpuPhysics::headless_on(&offered[0], GpuConfig::default()),
        "no GPU is available: Vulkan no longer offers large",
    );
}

#[test]
fn headless_tries_the_next_device_if_one_does_not_start() {
    let headless =
        || disguised(|adapters| cards(adapters, &["first", "second"]), || GpuPhysics::headless(GpuConfig::default()));
    let mut refusals = [REFUSED].into_iter();
    set_fault_hook(Some(Box::new(move |_| refusals.next().map_or(Ok(()), Err))));
    assert_eq!(headless().unwrap().device_name(), "second");
    set_fault_hook(Some(Box::new(|call| if call == Call::CreatePipeline { Err(REFUSED) } else { Ok(()) })));
    assert!(matches!(headless(), Err(Error::KernelRefused { kernel: "self_test", .. })));
}

#[test]
fn new_world_takes_the_first_gpu_that_passes_its_trial() {
    let mut world = new_world(|adapters| {
        cards(adapters, &["first", "second"]);
        adapters[0].driver = vk::DriverId::MOLTENVK;
    });
    world.add_body(cube(Vec3::ZERO)).unwrap();
    world.step(DT).unwrap();
    assert_eq!((world.backend(), world.gpu().unwrap().device_name()), (Backend::Gpu, "second"));
    assert_eq!((world.fallback_details(), world.profile().steps), (None, 1));
}

#[test]
fn new_world_says_why_each_device_was_passed_over() {
    let world = new_world(|adapters| {
        cards(adapters, &["llvmpipe", "Apple M2"]);
        adapters[0].properties.device_type = vk::PhysicalDeviceType::CPU;
        adapters[1].driver = vk::DriverId::MOLTENVK;
    });
    assert_eq!((world.backend(), world.fallback_reason()), (Backend::Cpu, Some(FallbackReason::SlowDriver)));
    let details = "Apple M2: exact arithmetic is slow through MoltenVK; llvmpipe: it is a software driver";
    assert_eq!(world.fallback_details().unwrap(), details);
}

#[test]
fn new_world_does_not_keep_a_gpu_that_computes_wrongly() {
    for (kernel, details) in
        [("self_test", "card: its arithmetic differs"), ("take_substeps", "card: its steps differ")]
    {
        with_seams(|seams| seams.miscompiled = Some(kernel));
        let world = new_world(|adapters| cards(adapters, &["card"]));
        assert_eq!((world.fallback_reason(), world.gpu().is_some()), (Some(FallbackReason::FailedTrial), false));
        assert!(world.fallback_details().unwrap().starts_with(details), "{:?}", world.fallback_details());
    }
}

#[test]
fn device_that_is_not_bit_exact_can_still_be_asked_for() {
    with_seams(|seams| seams.miscompiled = Some("self_test"));
    let gpu = GpuPhysics::headless(GpuConfig::default()).unwrap();
    assert!(!gpu.is_bit_exact() && device::new_gpu(GpuConfig::default()).device_name() == gpu.device_name());
    assert_eq!(World::with_gpu(config(), gpu).unwrap().backend(), Backend::Gpu);
}

#[test]
fn default_capacity_is_the_free_memory_or_else_half_the_heap() {
    const MIB: u64 = 1 << 20;
    for (budget_bytes, bodies) in [(Some(110 * MIB), 20_480), (None, 204_800)] {
        let disguise = move |adapters: &mut Vec<Adapter>| {
            adapters
                .iter_mut()
                .for_each(|each| *each = Adapter { heap_bytes: 2200 * MIB, budget_bytes, ..each.clone() })
        };
        assert_eq!(disguised(disguise, || GpuPhysics::headless(GpuConfig::default())).unwrap().max_bodies(), bodies);
    }
}

#[test]
fn on_macos_a_loader_is_sought_in_the_sdk_and_homebrew_before_moltenvk() {
    let libraries = testing::macos_libraries(Some(Path::new("/sdk")));
    let place = |path: &str| libraries.iter().position(|library| library == Path::new(path)).unwrap();
    let in_order = [
        "/sdk/lib/libvulkan.dylib",
        "/usr/local/lib/libvulkan.dylib",
        "/opt/homebrew/lib/libvulkan.dylib",
        "/sdk/lib/libMoltenVK.dylib",
        "/opt/homebrew/lib/libMoltenVK.dylib",
    ];
    assert!(in_order.map(place).is_sorted());
    if cfg!(target_os = "linux") {
        let with_loader = [&libraries[..], &[PathBuf::from("libvulkan.so.1")]].concat();
        // SAFETY: the one library that exists is Vulkan's loader.
        assert!(unsafe { testing::load_first(&libraries).is_none() && testing::load_first(&with_loader).is_some() });
    }
}

/// The instructions of a SPIR-V module, each as its opcode and its operands.
fn instructions(module: &[u32]) -> impl Iterator<Item = (u32, &[u32])> {
    let mut rest = &module[5..];
    std::iter::from_fn(move || {
        let instruction = rest.split_off(..*rest.first()? as usize >> 16)?;
        Some((instruction[0] & 0xFFFF, &instruction[1..]))
    })
}

fn best_adapter() -> Adapter {
    let found = Rc::new(RefCell::new(Vec::new()));
    let noted = found.clone();
    disguised(move |adapters| noted.borrow_mut().clone_from(adapters), || GpuPhysics::list().unwrap());
    found.take().swap_remove(0)
}

#[test]
fn kernels_have_no_product_that_moltenvk_would_fuse() {
    const MULTIPLY: u32 = 133;
    const VECTOR_TIMES_SCALAR: u32 = 142;
    let modules = testing::kernel_modules(&best_adapter());
    let count = |wanted| {
        modules.iter().flat_map(|(_, module)| instructions(module)).filter(|(opcode, _)| *opcode == wanted).count()
    };
    assert!(count(MULTIPLY) > 0 && count(VECTOR_TIMES_SCALAR) == 0);
}

#[test]
fn rounding_mode_is_declared_for_every_width_that_shares_it() {
    const EXECUTION_MODE: u32 = 16;
    const ROUND_TO_EVEN: u32 = 4462;
    let mut adapter = best_adapter();
    for (rounds_to_even, rounds_independently, expected) in [
        ([true; 3], true, &[32][..]),
        ([true; 3], false, &[16, 32, 64]),
        ([true, true, false], false, &[16, 32]),
        ([false; 3], false, &[]),
    ] {
        adapter.floats.rounds_to_even = rounds_to_even;
        adapter.floats.rounds_independently = rounds_independently;
        let (_, module) = &testing::kernel_modules(&adapter)[0];
        let modes =
            instructions(module).filter(|(opcode, operands)| *opcode == EXECUTION_MODE && operands[1] == ROUND_TO_EVEN);
        assert_eq!(modes.map(|(_, operands)| operands[2]).collect::<Vec<_>>(), expected);
    }
}
