//! What the examples print.

use crate::{example, output_of};

#[test]
fn rigid_bodies_reports_the_same_hash_on_both_backends() {
    let run = |flags| {
        output_of(&mut example("rigid_bodies", &format!("--scene mixed_sizes --bodies 100 --steps 45 {flags}")), 0)
    };
    let gpu = run("--backend gpu --validate");
    let cpu = run("--backend cpu --headless");
    assert!(
        gpu.contains("There is no display") && gpu.contains("backend: GPU") && cpu.contains("backend: CPU"),
        "{gpu}{cpu}"
    );
    for heading in ["device: ", "broad phase", "narrow phase", "resolve", "integrate", "contacts: ", "kinetic energy: "]
    {
        assert!(gpu.contains(heading), "{gpu}");
    }
    assert_eq!(gpu.split_once("state hash: ").unwrap().1, cpu.split_once("state hash: ").unwrap().1);
}

#[test]
fn cross_check_passes_every_scene() {
    let report = output_of(&mut example("cross_check", "--bodies 60 --steps 30 --validate"), 0);
    assert_eq!(report.matches("equal for 30 steps").count(), 39, "{report}");
}

#[test]
fn cross_check_names_a_planted_difference() {
    let report = output_of(
        &mut example("cross_check", "--scene sphere_pile --bodies 40 --steps 9 --plant 3 --errors --validate"),
        1,
    );
    assert!(
        report.contains(
            "DIFFER at step 3, stage integrate, body 25, field velocity.linear[0]: 1e-6 (0x358637bd) against 0.0"
        ),
        "{report}"
    );
    assert!(report.contains("within the tolerance"), "{report}");
}

#[test]
fn gpu_benchmark_reports_every_part() {
    let report = output_of(&mut example("gpu_benchmark", "--max-bodies 1000 --steps 20 --kernels"), 0);
    assert!(report.contains("sphere_pile 1000: 20 steps") && report.contains("box_pile 1000: 20 steps"), "{report}");
    for part in
        ["brick_pile 1000: ", " asleep: ", "impulses, in bulk", "attractor 100000: ", "1.00 dispatches of find_pairs"]
    {
        assert!(report.contains(part), "{report}");
    }
    for scene in ["dam", "hourglass", "campfire", "galaxies"] {
        assert!(report.contains(&format!("{scene} 1000: 20 steps")), "{report}");
    }
    assert!(!report.contains("fell back"), "{report}");
    assert!(!report.contains("inf") && !report.contains("NaN"), "{report}");
}

#[test]
fn gpu_benchmark_races_a_scene_against_the_cpu_and_another_tuning() {
    let flags = "--scene box_pile --count 100,200 --steps 8 --against cpu --against fused_bodies=0";
    let report = output_of(&mut example("gpu_benchmark", flags), 0);
    assert!(report.contains("box_pile 100: 8 steps") && report.contains("box_pile 200: 8 steps"), "{report}");
    let dispatches = |side: &str| -> u32 {
        let line = report.lines().find_map(|line| line.strip_suffix(&format!(" dispatches: {side}"))).expect(side);
        line.rsplit(' ').next().unwrap().parse().unwrap()
    };
    assert!(dispatches("cpu") == 0 && dispatches("fused_bodies=0") > 2 * dispatches("gpu"), "{report}");
    let refusal = example("gpu_benchmark", "--scene box_pile --against impact_passes=0").output().unwrap().stderr;
    let refusal = String::from_utf8(refusal).unwrap();
    assert!(refusal.contains("impact_passes must be in 1..="), "{refusal}");
}

#[test]
#[ignore = "long; scripts/test --full runs it"]
fn gpu_benchmark_times_soft_bodies() {
    let flags = "--max-bodies 1000 --max-matter 0 --max-vertices 1000 --steps 20";
    let report = output_of(&mut example("gpu_benchmark", flags), 0);
    for scene in ["drape", "fold", "jellies", "ropes", "flags", "hair", "tarps"] {
        assert!(report.contains(&format!("{scene} 1000: 20 steps")), "{report}");
    }
}

#[test]
fn client_and_server_agree_through_rollbacks() {
    let report = output_of(&mut example("rollback", ""), 0);
    assert!(
        report.contains("client on the GPU")
            && report.contains("equal at all 240 ticks")
            && !report.contains(" 0 rollbacks"),
        "{report}"
    );
}

#[test]
fn marble_run_is_played_by_its_script_on_the_gpu() {
    let report = output_of(&mut example("marbles", "--steps 120 --fps 30 --validate"), 0);
    assert!(report.contains("backend: GPU") && report.contains("steps: 120, score: 0"), "{report}");
    assert!(!report.contains("clacks: 0"), "{report}");
}

#[test]
fn gpu_flag_lists_the_devices_and_chooses_one() {
    let list = output_of(&mut example("rigid_bodies", "--gpu list"), 0);
    let (name, _) = list.strip_prefix("0: ").unwrap().split_once(" (").unwrap();
    let check = |gpu: &str| example("cross_check", &format!("--scene attractor --bodies 9 --steps 1 --gpu {gpu}"));
    for gpu in ["0", &name.split(' ').next().unwrap().to_uppercase()] {
        assert!(output_of(&mut check(gpu), 0).contains(&format!("device: {name}")));
    }
    let refusal = String::from_utf8(check("voodoo").output().unwrap().stderr).unwrap();
    assert!(refusal.contains("no device is \"voodoo\"") && refusal.contains(list.trim_end()), "{refusal}");
}
