//! Vehicles. Most tests lay their cases side by side in one world, a lane each.

use std::f32::consts::TAU;

use testkit::harness::*;
use testkit::props::*;
use vulkan_physics::glam::{Quat, Vec3};
use vulkan_physics::*;

const MASS: f32 = 1200.0;
const RADIUS: f32 = 0.35;
const TRAVEL: f32 = 0.3;
const HERTZ: f32 = 1.5;
const SAG: f32 = G / (TAU * HERTZ * TAU * HERTZ);
/// The height of a chassis's centre at rest.
const RIDE: f32 = 0.1 + TRAVEL - SAG + RADIUS;
/// That of the usual tyre on the usual ground.
const GRIP: f32 = std::f32::consts::FRAC_1_SQRT_2;

fn lane(index: usize) -> Vec3 {
    Vec3::Z * (6.0 * index as f32 - 60.0)
}

fn chassis(ground: Vec3, speed: f32) -> Body {
    moving(ground + Vec3::Y * RIDE, Vec3::X * speed, block(4.0, 0.5, 1.8)).mass(MASS)
}

/// Front left, front right, rear left, rear right.
fn wheels() -> [Wheel; 4] {
    [(1.4, -0.8), (1.4, 0.8), (-1.4, -0.8), (-1.4, 0.8)].map(|(x, z)| {
        Wheel::new(Vec3::new(x, -0.1, z), RADIUS).suspension(TRAVEL, HERTZ, 0.5).steers(x > 0.0).driven(x < 0.0)
    })
}

#[derive(Clone, Copy)]
struct Car {
    id: VehicleId,
    body: BodyId,
}

impl Car {
    fn with(sim: &mut Sim, body: Body, finish: impl Fn(Vehicle) -> Vehicle) -> Self {
        let body = sim.add(body);
        Self { id: sim.add_vehicle(finish(Vehicle::new(body))).unwrap(), body }
    }

    fn new(sim: &mut Sim, body: Body) -> Self {
        Self::with(sim, body, |bare| wheels().into_iter().fold(bare, Vehicle::wheel))
    }

    fn control(self, sim: &mut Sim, drive: f32, brake: f32, steer: f32) -> Self {
        sim.vehicle_mut(self.id).unwrap().set_controls(drive, brake, steer).unwrap();
        self
    }

    fn wheels(self, sim: &Sim) -> Vec<WheelRef<'_>> {
        sim.vehicle(self.id).unwrap().wheels().collect()
    }

    fn speed(self, sim: &Sim) -> f32 {
        sim.get(self.body).linear_velocity().length()
    }

    fn position(self, sim: &Sim) -> Vec3 {
        sim.get(self.body).position()
    }

    fn up(self, sim: &Sim) -> Vec3 {
        sim.get(self.body).rotation() * Vec3::Y
    }
}

#[test]
fn any_wheels_settle_level_at_their_sag_and_share_the_weight_and_sleep() {
    on_both(WorldConfig::default(), |sim| {
        let ground = sim.add_ground();
        let layouts: [&[(f32, f32)]; 3] = [
            &[(1.4, -0.8), (1.4, 0.8), (-1.4, -0.8), (-1.4, 0.8)],
            &[(1.5, 0.0), (-1.0, -0.8), (-1.0, 0.8)],
            &[-1.8, -0.9, 0.0, 0.9, 1.8].map(|x| [(x, -0.8), (x, 0.8)]).concat(),
        ];
        let cars: Vec<Car> = (0..)
            .zip(layouts)
            .map(|(index, layout)| {
                let wheel =
                    |&(x, z): &(f32, f32)| Wheel::new(Vec3::new(x, -0.1, z), RADIUS).suspension(TRAVEL, HERTZ, 0.5);
                let body = chassis(lane(index) + Vec3::Y * 0.2, 0.0).center_of_mass(Vec3::new(0.35, 0.0, 0.1));
                Car::with(sim, body, |bare| layout.iter().map(wheel).fold(bare, Vehicle::wheel))
            })
            .collect();
        sim.run(150);
        for (index, car) in cars.iter().enumerate() {
            assert_close(car.position(sim), lane(index) + Vec3::Y * RIDE, 0.005);
            assert_close(car.up(sim), Vec3::Y, 0.002);
            assert_near(car.wheels(sim).iter().map(WheelRef::load).sum(), MASS * G, 50.0);
            for wheel in car.wheels(sim) {
                assert_eq!(wheel.ground(), Some(ground));
                assert_near(wheel.position().y, RADIUS, 0.002);
                assert_near(wheel.suspension_length(), TRAVEL - SAG, 0.003);
            }
            assert!(sim.get(car.body).is_sleeping());
        }
        let front: f32 = cars[0].wheels(sim)[..2].iter().map(WheelRef::load).sum();
        assert_near(front, MASS * G * 1.75 / 2.8, 50.0);

        sim.remove_body(ground).unwrap();
        assert_eq!(cars[0].wheels(sim)[0].ground(), None);
        sim.remove_body(cars[1].body).unwrap();
        assert_eq!(sim.vehicle(cars[1].id).unwrap_err(), Error::StaleVehicle(cars[1].id));
        sim.run(30);
        assert_near(cars[0].speed(sim), G / 2.0, 0.05);
        assert_near(cars[0].wheels(sim)[0].suspension_length(), TRAVEL, 1e-6);
    });
}

#[test]
fn the_suspension_swings_at_its_frequency_and_the_bump_stop_takes_a_fall() {
    on_both(config(), |sim| {
        sim.add_ground();
        let undamped =
            |bare| wheels().map(|wheel| wheel.suspension(TRAVEL, HERTZ, 0.0)).into_iter().fold(bare, Vehicle::wheel);
        let swinging = Car::with(sim, chassis(Vec3::Y * 0.05, 0.0), undamped);
        let dropped = Car::new(sim, chassis(lane(0) + Vec3::Y * 3.0, 0.0));
        let mut heights = Vec::new();
        for _ in 0..120 {
            sim.run(1);
            heights.push([swinging, dropped].map(|car| car.position(sim).y));
            assert_close(dropped.up(sim), Vec3::Y, 0.02);
        }
        let crests: Vec<usize> =
            (1..119).filter(|at| heights[*at][0] > heights[at - 1][0].max(heights[at + 1][0])).collect();
        assert_near(crests[1] as f32 + 1.0, 2.0 / HERTZ / DT, 1.5);
        assert!(heights[crests[0]][0] - RIDE > 0.04);
        let lowest = heights.iter().map(|both| both[1]).fold(f32::MAX, f32::min);
        assert_near(lowest, 0.1 + RADIUS, 0.01);
        assert_below(heights[60..].iter().map(|both| both[1]).fold(0.0, f32::max), RIDE + 0.06);
    });
}

#[test]
fn torque_drives_and_brakes_it_until_the_tyres_spin_or_lock() {
    on_both(config(), |sim| {
        sim.add_ground();
        sim.add(fixed(lane(0) + Vec3::Y * 1.5, block(190.0, 1.0, 5.0).friction(0.04)));
        let on_ice = Car::new(sim, chassis(lane(0) + Vec3::Y * 2.0, 10.0)).control(sim, 0.0, 5000.0, 0.0);
        let gentle = Car::new(sim, chassis(lane(1), 0.0)).control(sim, 400.0, 0.0, 0.0);
        let reversing = Car::new(sim, chassis(lane(2), 0.0)).control(sim, -400.0, 0.0, 0.0);
        let all_driven = |bare: Vehicle| {
            wheels().map(|wheel| wheel.driven(true)).into_iter().fold(bare.top_speed(30.0), Vehicle::wheel)
        };
        let spinning = Car::with(sim, chassis(lane(3), 0.0), all_driven).control(sim, 3000.0, 0.0, 0.0);
        let locked = Car::new(sim, chassis(lane(4), 20.0)).control(sim, 0.0, 5000.0, 0.0);
        let handbraked = Car::new(sim, chassis(lane(5), 20.0));
        sim.vehicle_mut(handbraked.id).unwrap().set_handbrake(5000.0).unwrap();
        sim.run(90);

        // The wheels' inertia counts as a fortieth more mass.
        let pulled = 1.5 * (800.0 / RADIUS - 0.01 * MASS * G) / (1.025 * MASS);
        assert_near(sim.get(gentle.body).linear_velocity().x, pulled, 0.03);
        assert_near(sim.get(reversing.body).linear_velocity().x, -pulled, 0.03);
        gentle.wheels(sim).iter().for_each(|wheel| assert_near(wheel.spin() * RADIUS, pulled, 0.1));
        assert_near(spinning.speed(sim), 1.5 * GRIP * G, 0.3);
        spinning.wheels(sim).iter().for_each(|wheel| assert_near(wheel.slip().x, spinning.speed(sim) - 30.0, 2.0));
        assert_near(locked.speed(sim), 20.0 - 1.5 * GRIP * G, 0.3);
        assert_near(on_ice.speed(sim), 10.0 - 1.5 * 0.2 * G, 0.1);
        for wheel in locked.wheels(sim) {
            assert_eq!(wheel.spin(), 0.0);
            assert_near(wheel.slip().x, locked.speed(sim), 0.1);
        }
        let turning: Vec<bool> = handbraked.wheels(sim).iter().map(|wheel| wheel.spin() > 1.0).collect();
        assert_eq!(turning, [true, true, false, false]);
    });
}

#[test]
fn it_steers_about_its_wheelbase_and_grip_along_and_across_share_one_limit() {
    on_both(config(), |sim| {
        sim.add_ground();
        let slow = [0.2, -0.6]
            .map(|steer| (Car::new(sim, chassis(Vec3::X * 60.0 * steer, 3.0)).control(sim, 20.0, 0.0, steer), steer));
        let fast = Car::new(sim, chassis(lane(0), 25.0)).control(sim, 0.0, 0.0, 0.3);
        let skidding = Car::new(sim, chassis(lane(5), 0.0).linear_velocity(Vec3::new(12.0, 0.0, 9.0)))
            .control(sim, 0.0, 5000.0, 0.5);
        let tank = Car::with(sim, chassis(lane(20), 0.0), |bare| {
            wheels().map(|wheel| wheel.steers(false).driven(true)).into_iter().fold(bare, Vehicle::wheel)
        });
        for (wheel, torque) in [-900.0, 900.0, -900.0, 900.0].into_iter().enumerate() {
            sim.vehicle_mut(tank.id).unwrap().set_wheel_controls(wheel, torque, 0.0, 0.0).unwrap();
        }
        sim.run(30);
        let before = sim.get(fast.body).linear_velocity();
        sim.run(30);
        for (car, steer) in slow {
            let body = sim.get(car.body);
            let forward = body.linear_velocity().dot(body.rotation() * Vec3::X);
            assert_near(body.angular_velocity().y / forward * 2.8 / f32::tan(steer), 1.0, 0.03);
            assert!(forward > 2.3, "the tyres scrub: {forward}");
        }
        assert_near(sim.get(fast.body).linear_velocity().distance(before) / 0.5 / G, 0.93 * GRIP, 0.08 * GRIP);
        assert_close(sim.get(skidding.body).linear_velocity(), Vec3::new(0.8, 0.0, 0.6) * (15.0 - GRIP * G), 0.4);
        assert!(sim.get(tank.body).angular_velocity().y > 0.5 && tank.speed(sim) < 0.3);
    });
}

#[test]
fn an_anti_roll_bar_halves_the_roll_and_leaves_the_ride() {
    on_both(config(), |sim| {
        sim.add_ground();
        let [plain, barred] = [0.0, 0.5].map(|stiffness| {
            let body = chassis(Vec3::Z * 20.0 * stiffness, 0.0).constant_torque(Vec3::X * 3000.0);
            let barred = |bare: Vehicle| bare.anti_roll(0, 1, stiffness).anti_roll(3, 2, stiffness);
            Car::with(sim, body, |bare| wheels().into_iter().fold(barred(bare), Vehicle::wheel))
        });
        sim.run(120);
        assert_near(barred.up(sim).z / plain.up(sim).z, 0.48, 0.04);
        assert_near(barred.position(sim).y, RIDE, 0.003);
    });
}

#[test]
fn it_stands_still_on_a_hill_at_any_heading_and_rolls_off_without_its_brakes() {
    on_both(config(), |sim| {
        let tilt = Quat::from_rotation_z(20f32.to_radians());
        sim.add(fixed(Vec3::ZERO, level_mesh(200.0, 50)).rotation(tilt));
        let mut park = |index: usize, heading: f32| {
            let place = tilt * (lane(index) + Vec3::Y * RIDE);
            Car::new(sim, chassis(Vec3::ZERO, 0.0).position(place).rotation(tilt * Quat::from_rotation_y(heading)))
        };
        let [uphill, askew, across, loose] = [park(0, 0.0), park(1, 2.3), park(2, TAU / 4.0), park(3, 0.0)];
        sim.vehicle_mut(uphill.id).unwrap().set_handbrake(3000.0).unwrap();
        [askew, across].iter().for_each(|car| _ = car.control(sim, 0.0, 1000.0, 0.0));
        sim.run(120);
        assert_near(loose.speed(sim), 2.0 * G * (tilt * Vec3::X).dot(Vec3::new(-0.01, 1.0, 0.0)) / 1.025, 0.1);
        sim.run(30);
        let before = [uphill, askew, across].map(|car| car.position(sim));
        sim.run(90);
        [uphill, askew, across]
            .iter()
            .zip(before)
            .for_each(|(car, before)| assert_close(car.position(sim), before, 0.002));
    });
}

#[test]
fn kerbs_lift_it_by_their_height_and_seams_and_walls_do_not() {
    on_both(config(), |sim| {
        sim.add_ground();
        let mut cars = Vec::new();
        for (speed, build) in [4.0, 15.0, 40.0].into_iter().flat_map(|each| Build::ALL.map(|build| (each, build))) {
            let start = lane(cars.len());
            sim.add(fixed(start + Vec3::new(49.0 + 0.1 * cars.len() as f32, 0.075, 0.0), build.block(90.0, 0.15, 4.0)));
            cars.push((Car::new(sim, chassis(start, speed)), speed, 0.15, 0.25));
        }
        for build in Build::ALL {
            let start = lane(cars.len()) + Vec3::Y;
            (-1..18).for_each(|tile| {
                _ = sim.add(fixed(start + Vec3::new(2.0 * tile as f32, -0.5, 0.0), build.block(2.0, 1.0, 4.0)))
            });
            // Its right wheels brush this wall.
            sim.add(fixed(start + Vec3::new(15.0, 0.15, 1.0), build.block(40.0, 0.3, 0.2)));
            cars.push((Car::new(sim, chassis(start, 15.0)), 15.0, 1.0, 0.004));
        }
        for _ in 0..120 {
            sim.run(1);
            for (index, (car, _, top, overshoot)) in cars.iter().enumerate() {
                assert!(
                    car.position(sim).y < RIDE + top + overshoot && car.up(sim).y > 0.99,
                    "{index}: {}",
                    car.position(sim)
                );
            }
        }
        for (index, (car, speed, top, _)) in cars.into_iter().enumerate() {
            assert!((car.position(sim).y - RIDE - top).abs() < 0.04, "{index}: {}", car.position(sim));
            // Its dampers take some of its energy.
            assert!((speed - 1.8..speed).contains(&car.speed(sim)), "{index}: {}", car.speed(sim));
        }
    });
}

#[test]
fn a_wheel_meets_a_kerb_with_its_rim_and_needs_torque_to_mount_it() {
    on_both(config(), |sim| {
        sim.add_ground();
        let cars = [150.0, 900.0].map(|torque| {
            let start = Vec3::Z * torque / 100.0;
            sim.add(fixed(start + Vec3::new(11.8, 0.075, 0.0), block(20.0, 0.15, 4.0)));
            let all_driven = |bare| wheels().map(|wheel| wheel.driven(true)).into_iter().fold(bare, Vehicle::wheel);
            Car::with(sim, chassis(start, 0.0), all_driven).control(sim, torque / 2.0, 0.0, 0.0)
        });
        sim.run(150);
        let short_of_it = (RADIUS * RADIUS - 0.2 * 0.2).sqrt();
        assert_near(cars[0].wheels(sim)[0].position().x, 1.8 - short_of_it, 0.03);
        assert!(cars[1].wheels(sim).iter().all(|wheel| (wheel.position().y - RADIUS - 0.15).abs() < 0.01));
    });
}

#[test]
fn it_pushes_back_on_what_it_drives_on_and_wakes_it() {
    on_both(WorldConfig::default(), |sim| {
        let ground = sim.add_ground();
        let raft = sim.add(
            still(lane(0) + Vec3::Y * 0.25, block(30.0, 0.5, 4.0).friction(1.0))
                .mass(2400.0)
                .gravity_scale(0.0)
                .position(lane(0) + Vec3::Y * 2.0)
                .lock_axes(Axes::ROTATION | Axes::TRANSLATION_Y),
        );
        let on_raft = Car::new(sim, chassis(lane(0) + Vec3::Y * 2.25, 0.0));
        let plate = sim.add(still(lane(1) + Vec3::Y * 2.0, block(5.0, 0.5, 4.0)).mass(300.0));
        let scale = sim.add_joint(Joint::fixed(ground, plate)).unwrap();
        Car::new(sim, chassis(lane(1) + Vec3::Y * 2.25, 0.0));
        let ferry = sim.add(Body::kinematic().position(lane(2) + Vec3::Y * 2.0).collider(block(9.0, 0.5, 4.0)));
        let carried = Car::new(sim, chassis(lane(2) + Vec3::Y * 2.25, 0.0)).control(sim, 0.0, 2000.0, 0.0);
        sim.add(fixed(lane(3) + Vec3::Y * 2.0, block(40.0, 0.5, 4.0).surface_velocity(Vec3::X)));
        let on_belt = Car::new(sim, chassis(lane(3) + Vec3::Y * 2.25, 0.0)).control(sim, 0.0, 2000.0, 0.0);
        sim.run(100);
        assert!([raft, on_raft.body, plate, carried.body].iter().all(|id| sim.get(*id).is_sleeping()));
        assert_near(sim.joint(scale).unwrap().force().y, 1500.0 * G, 100.0);
        assert_near(on_belt.speed(sim), 1.0, 0.01);

        on_raft.control(sim, 400.0, 0.0, 0.0);
        sim.body_mut(ferry).unwrap().set_linear_velocity(Vec3::new(1.0, 0.5, 0.5)).unwrap();
        sim.run(90);
        assert!(on_raft.speed(sim) > 2.0);
        assert_close(sim.get(raft).linear_velocity(), sim.get(on_raft.body).linear_velocity().with_y(0.0) * -0.5, 0.01);
        assert_close(sim.get(carried.body).linear_velocity(), Vec3::new(1.0, 0.5, 0.5), 0.03);
    });
}

#[test]
fn it_drives_over_loose_planks_without_flinging_them_and_comes_to_sleep_on_its_roof() {
    on_both(WorldConfig::default(), |sim| {
        sim.add_ground();
        let planks = [2.0, 10.0, 50.0]
            .map(|mass: f32| sim.add(still(Vec3::new(3.0 + mass.ln(), 0.03, 0.0), block(0.6, 0.06, 3.0)).mass(mass)));
        let car = Car::new(sim, chassis(Vec3::ZERO, 5.0));
        let upturned =
            Car::new(sim, chassis(lane(0), 0.0).rotation(Quat::from_rotation_x(TAU / 2.0))).control(sim, 1.0, 0.0, 0.0);
        sim.run(6);
        upturned.control(sim, 0.0, 0.0, 0.0);
        let fastest =
            peak(sim, 150, |sim| planks.iter().map(|id| sim.get(*id).linear_velocity().length()).fold(0.0, f32::max));
        assert_below(fastest, 6.0);
        assert!(car.position(sim).x > 10.0 && car.up(sim).y > 0.99);
        assert!(
            sim.get(upturned.body).is_sleeping() && upturned.wheels(sim).iter().all(|wheel| wheel.ground().is_none())
        );
    });
}

#[test]
fn braking_takes_the_same_distance_at_any_step_length_and_far_from_the_origin() {
    for (dt, origin) in [(1.0 / 20.0, 0.0), (1.0 / 240.0, 0.0), (DT, 2000.0)] {
        let mut sim = Sim::cpu(config());
        let origin = Vec3::new(origin, 0.0, origin);
        sim.add(fixed(origin, level_mesh(200.0, 20)));
        let car = Car::new(&mut sim, chassis(origin, 20.0)).control(&mut sim, 0.0, 500.0, 0.0);
        sim.advance(dt, (6.0 / dt) as u32);
        assert_close(car.position(&sim) - origin, Vec3::new(42.2, RIDE, 0.0), 0.5);
    }
}

#[test]
fn bad_wheels_chassis_and_controls_are_refused() {
    let mut sim = Sim::cpu(config());
    let ground = sim.add_ground();
    let (body, gone) = (sim.add(chassis(Vec3::ZERO, 0.0)), sim.add(cube(Vec3::Y * 9.0)));
    sim.remove_body(gone).unwrap();
    let car = Car::new(&mut sim, chassis(lane(0), 0.0));
    let before = sim.hash();
    let [wheel, ..] = wheels();
    let with = |second: Wheel| Vehicle::new(body).wheel(wheel).wheel(second);
    for (vehicle, name) in [
        (Vehicle::new(body), "the number of a vehicle's wheels is 0"),
        ((0..65).fold(Vehicle::new(body), |all, _| all.wheel(wheel)), "the number of a vehicle's wheels is 65"),
        (
            Vehicle::new(ground).wheel(wheel),
            "a vehicle's wheels, which need a dynamic chassis, cannot be set on a fixed",
        ),
        (Vehicle::new(gone).wheel(wheel), "BodyId"),
        (Vehicle::new(car.body).wheel(wheel), "a second vehicle on one chassis"),
        (with(Wheel::new(Vec3::ZERO, 0.0)), "wheel 1 was refused: the wheel's radius"),
        (with(Wheel::new(Vec3::NAN, 0.3)), "wheel 1 was refused: the wheel's anchor"),
        (with(wheel.suspension(-0.1, 1.0, 1.0)), "wheel 1 was refused: the suspension's length"),
        (with(wheel.suspension(0.1, f32::NAN, 1.0)), "wheel 1 was refused: the suspension's hertz"),
        (with(wheel.width(0.0)), "wheel 1 was refused: the wheel's width"),
        (with(wheel.friction(-1.0)), "wheel 1 was refused: the wheel's friction"),
        (with(wheel).anti_roll(0, 2, 1.0), "there is no wheel 2"),
        (with(wheel).anti_roll(1, 1, 1.0), "wheel 1 was refused: an anti-roll bar to the same wheel"),
    ] {
        assert_names(sim.add_vehicle(vehicle), name);
    }
    assert_names(sim.vehicle_mut(car.id).unwrap().set_controls(f32::NAN, 0.0, 0.0), "the drive torque");
    assert_names(sim.vehicle_mut(car.id).unwrap().set_controls(1.0, -1.0, 0.0), "the brake torque");
    assert_names(sim.vehicle_mut(car.id).unwrap().set_controls(1.0, 0.0, 30.0), "the steering angle, in radians");
    assert_names(sim.vehicle_mut(car.id).unwrap().set_wheel_controls(4, 1.0, 0.0, 0.0), "there is no wheel 4");
    assert_eq!(sim.hash(), before);

    sim.body_mut(car.body).unwrap().set_kind(BodyKind::Fixed).unwrap();
    sim.run(2);
    sim.remove_vehicle(car.id).unwrap();
    assert_eq!((sim.vehicles().count(), sim.remove_vehicle(car.id)), (0, Err(Error::StaleVehicle(car.id))));
}

/// The second mesh takes the first one's place in memory, and has its triangles in another order.
#[test]
fn wheels_find_a_ground_that_has_been_replaced() {
    on_both(config(), |sim| {
        let field = |columns: u32, rows: u32| {
            fixed(Vec3::ZERO, Collider::heightfield(columns, rows, &[0.0; 45], glam::Vec2::splat(40.0)))
        };
        let ground = sim.add(field(9, 5));
        let chassis = sim.add(moving(Vec3::new(-7.0, 0.7, 6.0), Vec3::X * 4.0, block(2.4, 0.3, 1.2)).mass(1000.0));
        let wheels =
            [(1.0, 0.7), (1.0, -0.7), (-1.0, 0.7), (-1.0, -0.7)].map(|(x, z)| Wheel::new(Vec3::new(x, -0.2, z), 0.3));
        sim.add_vehicle(wheels.into_iter().fold(Vehicle::new(chassis), Vehicle::wheel)).unwrap();
        sim.run(60);
        let level = sim.get(chassis).position().y;
        sim.remove_body(ground).unwrap();
        sim.add(field(5, 9));
        assert_below(peak(sim, 30, |sim| (sim.get(chassis).position().y - level).abs()), 0.01);
    });
}

/// A mesh's edges have a search of their own, and its triangles are kept between steps. Its steep faces have seams.
#[test]
fn wheel_meets_a_mesh_just_where_it_meets_a_box() {
    let extensions = |build: Build| {
        let (mut sim, mut random) = (Sim::cpu(weightless()), scenes::Random(5));
        for index in 0..300 {
            let place = Vec3::new((index % 20) as f32, 0.0, (index / 20) as f32) * 4.0;
            sim.add(fixed(place, build.block(1.0, 0.6, 0.8)).rotation(random.rotation()));
            let above = place + random.vector(0.5).with_y(1.2);
            let chassis = Body::dynamic().position(above).linear_velocity(random.vector(2.0).with_y(0.0));
            let chassis =
                sim.add(chassis.rotation(Quat::from_scaled_axis(random.vector(3.0) * Vec3::new(0.1, 1.0, 0.1))));
            // So soft a spring does not move its chassis.
            sim.add_vehicle(Vehicle::new(chassis).wheel(Wheel::new(Vec3::ZERO, 0.35).suspension(1.0, 0.01, 0.0)))
                .unwrap();
        }
        let mut found = Vec::new();
        for _ in 0..10 {
            sim.run(1);
            found.extend(sim.vehicles().map(|vehicle| vehicle.wheel(0).unwrap().suspension_length()));
        }
        found
    };
    let [on_boxes, on_meshes] = [Build::Box, Build::Mesh].map(extensions);
    assert!(on_boxes.iter().filter(|length| **length < 0.99).count() > 2000);
    on_boxes.into_iter().zip(on_meshes).for_each(|(on_box, on_mesh)| assert_near(on_mesh, on_box, 1e-3));
}
