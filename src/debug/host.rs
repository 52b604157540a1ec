//! Tracing debug lines from a state that is on the host.

use rayon::prelude::*;

use super::plan::{Pass, Plan, Triangles};
use crate::physics::{self, ContactCache, DebugView, Figure, HostTables, PhysicsDebugVertex, Quadword, Scene, Stroke};
use crate::simd::Scalar;

/// Figures for one task, and tasks between two looks at the room that is left.
const FIGURES_PER_TASK: usize = 256;
const TASKS_PER_ROUND: usize = 64;

#[derive(Default)]
pub struct Traced {
    /// Two for each line.
    pub vertices: Vec<PhysicsDebugVertex>,
    /// The lines that had no room.
    pub left_out: u64,
}

impl Traced {
    /// Adds `count` figures, whose strokes `stroke_of` gives by the numbers of both.
    fn add(&mut self, view: &DebugView, count: usize, strokes: u32, stroke_of: impl Fn(usize, u32) -> Stroke + Sync) {
        let most = 2 * view.capacity as usize;
        for round in (0..count).step_by(FIGURES_PER_TASK * TASKS_PER_ROUND) {
            let end = count.min(round + FIGURES_PER_TASK * TASKS_PER_ROUND);
            let has_room = self.vertices.len() < most;
            let task = |first: usize| {
                let mut own = Self::default();
                for figure in first..end.min(first + FIGURES_PER_TASK) {
                    (0..strokes).for_each(|index| own.add_stroke(view, &stroke_of(figure, index), has_room));
                }
                own
            };
            for own in (round..end).into_par_iter().step_by(FIGURES_PER_TASK).map(task).collect::<Vec<_>>() {
                let taken = own.vertices.len().min(most - self.vertices.len());
                self.vertices.extend_from_slice(&own.vertices[..taken]);
                self.left_out += own.left_out + (own.vertices.len() - taken) as u64 / 2;
            }
        }
    }

    fn add_stroke(&mut self, view: &DebugView, stroke: &Stroke, has_room: bool) {
        let lines = if stroke.lines == 0 { 0 } else { physics::lines_in_view::<Scalar>(view, stroke) };
        if has_room {
            let ends = (0..lines).flat_map(|line| [line, line + 1]);
            self.vertices.extend(ends.map(|end| physics::stroke_vertex::<Scalar>(stroke, end)));
        } else {
            self.left_out += u64::from(lines);
        }
    }
}

/// `contacts` may be empty unless the plan [has any](Plan::has_contacts).
pub fn trace(plan: &Plan, scene: &Scene, geometry: &[Quadword], contacts: &ContactCache) -> Traced {
    let view = &plan.view;
    let tables = figure_tables(scene, geometry);
    let lengths = scene.lengths();
    let strokes_of = |figure: Figure| physics::strokes_of::<Scalar>(figure.word());
    let mut traced = Traced::default();
    for pass in plan.passes() {
        match pass {
            Pass::Slots(figure, per) => traced.add(view, lengths[per] as usize, strokes_of(figure), |slot, index| {
                physics::figure_stroke(&tables, view, figure.word(), slot as u32, 0, index)
            }),
            Pass::Contacts => trace_contacts(&mut traced, view, scene, contacts),
            Pass::Triangles => {
                let triangles = Triangles::of(scene, geometry, &lengths);
                traced.add(view, triangles.count as usize, strokes_of(Figure::Triangle), |triangle, index| {
                    let (slot, own) = triangles.find(triangle as u32);
                    physics::figure_stroke(&tables, view, Figure::Triangle.word(), slot, own, index)
                });
                traced.left_out += triangles.passed_over;
            }
        }
    }
    traced
}

fn trace_contacts(traced: &mut Traced, view: &DebugView, scene: &Scene, contacts: &ContactCache) {
    let Scene { body_properties, colliders, long_step_poses, poses, previous_poses, .. } = scene;
    let ContactCache { point_contacts, point_manifolds, manifold_headers, manifold_origins, manifold_points, .. } =
        contacts;
    let tables = physics::PointStrokeTables { body_properties, colliders, long_step_poses, poses, previous_poses };
    traced.add(view, point_contacts.len(), physics::POINT_STROKES, |at, index| {
        physics::point_stroke(&tables, view, &point_contacts[at], &point_manifolds[at], index)
    });
    let tables = physics::ManifoldStrokeTables { body_properties, colliders, long_step_poses, poses, previous_poses };
    traced.add(view, manifold_headers.len(), physics::MANIFOLD_STROKES, |at, index| {
        let contact = &manifold_headers[at].contact;
        physics::manifold_stroke(&tables, view, contact, &manifold_origins[at], &manifold_points[at], index)
    });
}

fn figure_tables<'a>(scene: &'a Scene, geometry: &'a [Quadword]) -> physics::FigureStrokeTables<'a> {
    physics::FigureStrokeTables {
        body_properties: &scene.body_properties,
        collider_filters: &scene.collider_filters,
        colliders: &scene.colliders,
        controller_inputs: &scene.controller_inputs,
        controller_states: &scene.controller_states,
        controllers: &scene.controllers,
        geometry,
        joint_axes: &scene.joint_axes,
        joint_fittings: &scene.joint_fittings,
        joint_frames: &scene.joint_frames,
        joint_settings: &scene.joint_settings,
        joint_states: &scene.joint_states,
        long_step_poses: &scene.long_step_poses,
        poses: &scene.poses,
        previous_poses: &scene.previous_poses,
    }
}
