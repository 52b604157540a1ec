//! Snapshot bytes with a word changed and the checksum mended.

use std::panic::{AssertUnwindSafe, catch_unwind};

use scenes::{GameScene, Random, SceneSet};
use testkit::harness::*;
use vulkan_physics::glam::Vec3;
use vulkan_physics::{Body, Error, Event, Ray, Result, Snapshot, World, WorldConfig};

use crate::snapshots::{VERSION_1, busy, reseal, sampler};

const HEADER_BYTES: usize = 20;

/// Snapshots in both formats. The last has given up slots, and leaves out those that are free.
fn sources() -> [Vec<u8>; 6] {
    let mut crowded = Sim::cpu(WorldConfig::default());
    busy(&mut crowded, 10);
    let mut thinned = sampler();
    let ids: Vec<_> = (0..400).map(|index| thinned.add(ball(Vec3::new(index as f32 * 2.0, 30.0, 0.0)))).collect();
    for id in ids[..290].iter().chain(&ids[292..]) {
        thinned.remove_body(*id).unwrap();
    }
    thinned.run(1);
    let mut workshop = Sim::cpu(WorldConfig::default());
    GameScene::Workshop.build(1, &mut workshop).unwrap();
    workshop.run(11);
    let mut soft = Sim::cpu(WorldConfig::default());
    testkit::soft::sampler(&mut soft, Vec3::ZERO);
    soft.run(3);
    let [plain, crowded, workshop, soft, thinned] =
        [sampler(), crowded, workshop, soft, thinned].map(|mut sim| sim.snapshot().unwrap().to_bytes());
    [VERSION_1.to_vec(), plain, crowded, workshop, soft, thinned]
}

/// Each section's name and its words, header included. Format 1 is one section.
fn sections(words: &[[u8; 4]], version: u8) -> Vec<(String, std::ops::Range<usize>)> {
    if version == 1 {
        return vec![("format 1".into(), 0..words.len() - 1)];
    }
    let mut sections = Vec::new();
    let mut at = 0;
    while at + 1 < words.len() {
        let [size, count] = [1, 2].map(|offset| u32::from_le_bytes(words[at + offset]) as usize);
        sections.push((format!("{} of {size}", words[at].escape_ascii()), at..at + 3 + size * count));
        at += 3 + size * count;
    }
    sections
}

/// A snapshot in format 2 with one word of a section's records replaced.
fn with_word(original: &[u8], tag: &str, offset: usize, word: u32) -> Vec<u8> {
    let mut bytes = original.to_vec();
    let words = bytes[HEADER_BYTES..].as_chunks_mut::<4>().0;
    let (_, section) = sections(words, 2).into_iter().find(|(name, _)| name.starts_with(tag)).unwrap();
    words[section.start + 3 + offset] = word.to_le_bytes();
    reseal(&mut bytes);
    bytes
}

/// Changes a word, in a small section as often as in a large one, and says which.
fn forge(bytes: &mut [u8], random: &mut Random) -> String {
    let version = bytes[8];
    let words = bytes[HEADER_BYTES..].as_chunks_mut::<4>().0;
    let sections = sections(words, version);
    let (name, range) = &sections[random.word() as usize % sections.len()];
    let [offset, other] = [(); 2].map(|()| random.word() as usize % range.len());
    let old = u32::from_le_bytes(words[range.start + offset]);
    let word = random.word() as u32;
    let forged = [
        word,
        word % 20,
        old ^ 1 << (word % 32),
        old.wrapping_add(1),
        old.wrapping_sub(1),
        0,
        u32::MAX,
        3e38f32.to_bits(),
        (random.between(-1.0, 1.0) * 10f32.powi(word as i32 % 30)).to_bits(),
        u32::from_le_bytes(words[range.start + other]),
    ];
    let new = forged[random.word() as usize % forged.len()];
    words[range.start + offset] = new.to_le_bytes();
    reseal(bytes);
    format!("{name}, word {offset}: {old:#x} to {new:#x} ({:?} to {:?})", f32::from_bits(old), f32::from_bits(new))
}

/// Steps and edits the snapshot's world, requires that it can be saved and opened again, and returns what it came to.
fn play(world: &mut World, snapshot: &Snapshot) -> Result<(u64, Vec<Event>)> {
    world.restore(snapshot)?;
    world.step_many(DT, 2)?;
    world.cast_ray(Ray::new(Vec3::Y * 5.0, Vec3::NEG_Y))?;
    world.contacts()?;
    let doomed: Vec<_> = world.bodies().map(|body| body.id()).skip(1).step_by(3).collect();
    doomed.into_iter().try_for_each(|id| world.remove_body(id))?;
    world.add_body(Body::dynamic())?;
    world.step(DT)?;
    let hash = world.state_hash()?;
    let mut copy = World::cpu(config())?;
    copy.restore(&Snapshot::from_bytes(&world.snapshot()?.to_bytes())?)?;
    assert_eq!(copy.first_difference(world)?, None, "saved again");
    Ok((hash, world.drain_events()))
}

/// The backends pass over different things in a world that sleeps, so they would not step these alike.
#[test]
fn sleep_that_no_world_could_have_had_is_refused() {
    let mut sim = Sim::cpu(WorldConfig::default());
    sim.add_ground();
    sim.add(cube(Vec3::Y * 0.5));
    sim.run(90);
    let original = sim.snapshot().unwrap().to_bytes();
    // Sleep is turned off; the ground is in an island; the ground asks for events; and for something unknown.
    for (tag, offset, word, fault) in [
        ("WRLD", 4, 0, "islands"),
        ("isle", 0, 1, "islands"),
        ("CFLT", 2, 2, "owes an event"),
        ("CFLT", 2, 1 << 20, "collider"),
    ] {
        let bytes = with_word(&original, tag, offset, word);
        let message = Snapshot::from_bytes(&bytes).unwrap_err().to_string();
        assert!(message.contains(fault), "{tag}: {message}");
    }
}

#[test]
fn contact_with_a_bounce_or_a_mark_that_no_step_leaves_is_refused() {
    const BITS_WORD: usize = 5;
    let mut sim = Sim::cpu(config());
    sim.add_ground();
    sim.add(ball(Vec3::Y * 0.5));
    sim.run(2);
    let original = sim.snapshot().unwrap().to_bytes();
    for bit in [0x1, 0x2000, 0x4000, 0x8000] {
        let bytes = with_word(&original, "pont", BITS_WORD, bit);
        assert_names(Snapshot::from_bytes(&bytes), "the snapshot cannot be read: its contacts");
    }
}

#[test]
fn collider_with_the_sizes_of_another_shape_is_refused() {
    let mut sim = Sim::cpu(config());
    sim.add(cube(Vec3::Y));
    let original = sim.snapshot().unwrap().to_bytes();
    // The cube becomes a sphere; and gains a radius.
    for (offset, word) in [(0, 1), (11, 0.1f32.to_bits())] {
        let bytes = with_word(&original, "CSHP", offset, word);
        assert_names(Snapshot::from_bytes(&bytes), "the snapshot cannot be read: a collider");
    }
}

/// `SNAPSHOT_FUZZ_ROUNDS` makes it run longer, and gives the GPU every world that opens.
#[test]
fn forged_bytes_are_refused_or_give_a_world_that_steps_alike_and_saves_again() {
    let asked = std::env::var("SNAPSHOT_FUZZ_ROUNDS").ok().map(|rounds| rounds.parse().unwrap());
    let (rounds, gpu_every) = asked.map_or((4000, 25), |rounds| (rounds, 1));
    let sources = sources();
    let mut random = Random(rounds as u64);
    let mut cpu = Sim::cpu(config());
    let mut gpu = Sim::gpu(config());
    let mut opened = 0;
    let mut faults = Vec::new();
    for round in 0..rounds {
        let mut bytes = sources[round % sources.len()].clone();
        let change = forge(&mut bytes, &mut random);
        let Ok(snapshot) = Snapshot::from_bytes(&bytes) else { continue };
        opened += 1;
        let check = AssertUnwindSafe(|| {
            let expected = play(&mut cpu, &snapshot);
            assert!(matches!(expected, Ok(_) | Err(Error::TooManyPairs { .. })), "{expected:?}");
            if opened % gpu_every == 0 && play(&mut gpu, &snapshot) != expected {
                panic!("the backends differ: {:?}", gpu.first_difference(&mut cpu));
            }
        });
        if let Err(panic) = catch_unwind(check) {
            let fault = format!("round {round}, {change}: {:?}", panic.downcast_ref::<String>());
            eprintln!("{fault}");
            faults.push(fault);
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(opened > rounds / 10 && opened < rounds * 9 / 10, "{opened}");
}
