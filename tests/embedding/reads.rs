//! What frames read back is what a blocking world says.

use scenes::{DT, GameScene, Random, SceneSet};
use testkit::embedding::Console;
use testkit::harness::*;
use testkit::props::*;
use testkit::random_world;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::*;

/// A hit, or the overlaps.
type Answer = (Option<Hit>, Vec<Overlap>);

/// The queries, and a blocking world's answers to them.
fn ask(world: &World, random: &mut Random) -> (Vec<Query>, Vec<Answer>) {
    let shapes = [Collider::sphere(0.4), block(0.3, 0.9, 0.5), Collider::cylinder(0.3, 0.3), scenes::coin(0.6)];
    let anything = QueryFilter::default();
    let mut one = |at: usize| {
        let (shape, point, rotation) = (&shapes[at % 4], random.vector(3.0), random.rotation());
        let path = Ray::new(point + Vec3::Y * 3.0, random.vector(1.0) - Vec3::Y);
        match at % 3 {
            0 => (Query::cast_shape(shape, rotation, path), (world.cast_shape(shape, rotation, path).unwrap(), vec![])),
            1 => (Query::nearest(point, 2.0, anything), (world.nearest(point, 2.0, anything).unwrap(), vec![])),
            _ => (
                Query::overlaps(shape, point, rotation, anything).max_overlaps(2),
                (None, world.overlaps(shape, point, rotation, anything).unwrap()),
            ),
        }
    };
    (0..60).map(&mut one).unzip()
}

#[test]
fn hits_queries_contacts_and_awake_bodies_are_those_of_a_blocking_world() {
    let console = Console::new(GpuConfig::default());
    let [mut recorded, mut blocking] = [1, 0].map(|in_flight| console.player(WorldConfig::default(), in_flight));
    for world in [&mut recorded.world, &mut blocking.world] {
        random_world::fill(world, 3, 60, 3.0);
        GameScene::Fairground.build(7, world).unwrap();
    }
    let watched: Vec<BodyId> = blocking.world.bodies().map(|body| body.id()).step_by(3).collect();
    let mut random = Random(4);
    let mut seen = [0; 3];
    for frame in 0..18 {
        recorded.world.set_gpu_enabled(!(9..13).contains(&frame)).unwrap();
        // The world changes its backend in frames of its own.
        for _ in 0..3 {
            recorded.frame(FrameRequest::new(DT, 0));
        }
        blocking.advance(3);
        let rays: Vec<Ray> = (0..20).map(|_| Ray::new(random.vector(4.0), random.vector(1.0))).collect();
        let (queries, answers) = ask(&blocking.world, &mut random);
        let request = |steps| {
            let asked = FrameRequest::new(DT, steps).cast_rays(rays.clone()).queries(queries.clone());
            asked.read_contacts(watched.clone()).read_hits(true).read_awake(true)
        };
        // After an overflow, later frames take the steps that are owed.
        for steps in [3, 0, 0, 0, 0, 0, 0] {
            if recorded.world.profile().steps < blocking.world.next_step() {
                recorded.frame(request(steps));
                recorded.finish();
            }
        }
        let (ours, theirs) = (&recorded.world, &mut blocking.world);
        assert_eq!(ours.frame_hits(), theirs.cast_rays(&rays).unwrap(), "frame {frame}");
        assert_eq!(ours.frame_queries().len(), answers.len());
        for (result, (hit, overlaps)) in ours.frame_queries().iter().zip(&answers) {
            assert_eq!((result.hit, result.overlaps_found as usize), (*hit, overlaps.len()), "frame {frame}");
            assert_eq!(result.overlaps, overlaps[..overlaps.len().min(2)]);
            seen[0] += usize::from(hit.is_some());
            seen[1] += usize::from(overlaps.len() > 2);
        }
        let mut contacts = theirs.contacts().unwrap();
        contacts.retain(|contact| watched.contains(&contact.a) || watched.contains(&contact.b));
        assert_eq!(ours.frame_contacts(), contacts, "frame {frame}");
        seen[2] += contacts.len();
        let state = |body: BodyRef| (body.position(), body.rotation(), body.linear_velocity(), body.is_sleeping());
        assert!(ours.bodies().map(state).eq(theirs.bodies().map(state)), "frame {frame}");
    }
    assert!(seen.iter().all(|count| *count > 0), "{seen:?}");
}

#[test]
fn results_lie_in_the_frames_buffers_and_a_bad_query_records_nothing() {
    let console = Console::new(GpuConfig::default());
    let mut player = console.player(weightless(), 2);
    let balls = player.world.add_bodies(&[ball(Vec3::ZERO), ball(Vec3::X * 2.0)]).unwrap();
    let anything = QueryFilter::default();
    let queries = [
        Query::nearest(Vec3::new(2.0, 3.0, 0.0), 9.0, anything),
        Query::overlaps(&Collider::sphere(2.0), Vec3::X, Quat::IDENTITY, anything),
    ];
    let buffers = player.frame(FrameRequest::new(DT, 1).queries(queries));
    let results = player.words(buffers.query_results);
    assert_near(f32::from_bits(results[3]), 2.5, 1e-5);
    assert_eq!(results[8], balls[1].slot());
    assert_eq!(results[36..39], [0, 2, 2]);
    let overlaps = player.words(buffers.overlaps);
    assert_eq!([overlaps[0], overlaps[4]], [balls[0].slot(), balls[1].slot()]);
    assert!(player.world.frame_queries().is_empty());

    let commands = player.frames.as_mut().unwrap().begin(&mut player.world).unwrap();
    let down = Ray::new(Vec3::Y, Vec3::NEG_Y);
    for (query, name) in [
        (Query::nearest(Vec3::NAN, 1.0, anything), "NaN"),
        (Query::cast_shape(&level_mesh(1.0, 1), Quat::IDENTITY, down), "must be convex"),
        (Query::overlaps(&Collider::sphere(1.0), Vec3::X, Quat::IDENTITY, anything).max_overlaps(1025), "max_overlaps"),
    ] {
        // SAFETY: nothing is recorded.
        let refusal = unsafe { player.world.record_frame(commands, FrameRequest::new(DT, 1).queries([query])) };
        assert!(refusal.unwrap_err().to_string().contains(name), "{name}");
    }
    assert_eq!(player.world.next_step(), 1);
}

#[test]
#[ignore = "long; scripts/test --full runs it"]
fn contacts_that_have_no_room_are_counted_and_fit_the_next_frame() {
    const BALLS: usize = 260 * 260;
    let console = Console::for_long_runs();
    let mut player = console.player(WorldConfig::default().substeps(1), 1);
    let floor = Body::fixed().collider(Collider::cuboid(Vec3::new(600.0, 0.5, 600.0)));
    let floor = player.world.add_body(floor).unwrap();
    let place = |index: usize| Vec3::new(2.0 * (index % 260) as f32, 0.999, 2.0 * (index / 260) as f32);
    player.world.add_bodies(&Vec::from_iter((0..BALLS).map(|index| ball(place(index))))).unwrap();
    player.world.step(DT).unwrap();
    for listed in [65_536, BALLS] {
        player.frame(FrameRequest::new(DT, 0).read_contacts([floor]));
        let readback = player.frames.as_mut().unwrap().complete(0, &mut player.world).unwrap().unwrap();
        assert_eq!(player.world.backend(), Backend::Gpu);
        assert_eq!(
            (player.world.frame_contacts().len(), readback.contacts_left_out as usize),
            (listed, BALLS - listed)
        );
    }
}
