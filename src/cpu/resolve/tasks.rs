//! Divides a step's constraints, and the bodies of its refined islands, into the tasks of the solver's stages.

use std::sync::Mutex;

use super::Solver;
use super::colouring::Address;
use super::refined::{BODIES_PER_TASK, RefinedBodies};
use super::strain::Refined;
use crate::cpu::bins::Bin;
use crate::cpu::pages::Pages;
use crate::physics::{self, ConstraintType, Scene, Step};
use crate::simd::{Lanes, Scalar};

/// One block of constraints.
#[derive(Clone, Copy)]
pub struct Task {
    pub constraint: ConstraintType,
    pub block: usize,
    /// Roughly how far through the bodies its own lie, as a share of 2^32.
    place: u32,
}

impl<L: Lanes> Solver<L> {
    pub(super) fn arrange(&mut self, pages: &mut Pages, scene: &Scene, step: &Step) {
        self.bin_refined(pages, |_| Bin::UNSOLVED);
        let Self { points, manifolds, joints, strain, colouring, workers, .. } = self;
        let busy = (0..).map(|page| Address { page, index: 0 }).zip(&pages.busy);
        points.arrange(busy.clone().map(|(first, page)| (first, &page.points.bins[..])), &strain.points, *workers, 0);
        let bins = busy.map(|(first, page)| (first, &page.manifolds.bins[..]));
        manifolds.arrange(bins, &strain.manifolds, *workers, points.overflow.len());
        joints.arrange(
            colouring.joint_bins(),
            &strain.joints,
            *workers,
            points.overflow.len() + manifolds.overflow.len(),
        );
        self.bin_refined(pages, |refined| refined.bin);

        self.list_tasks(pages, scene);
        self.arrange_overflow(pages, scene);
        self.divide_refined_bodies(step);
    }

    fn bin_refined(&mut self, pages: &mut Pages, bin: fn(&Refined) -> Bin) {
        for each in &self.strain.points {
            pages.busy[each.address.page as usize].points.bins[each.address.index as usize] = bin(each);
        }
        for each in &self.strain.manifolds {
            pages.busy[each.address.page as usize].manifolds.bins[each.address.index as usize] = bin(each);
        }
        for each in &self.strain.joints {
            self.colouring.joint_bins[each.address.index as usize] = bin(each);
        }
    }

    fn list_tasks(&mut self, pages: &Pages, scene: &Scene) {
        self.tasks.clear();
        for (level, colours) in self.colour_tasks.iter_mut().enumerate() {
            for (colour, tasks) in colours.iter_mut().enumerate() {
                let first = self.tasks.len();
                let mut add = |constraint, (block, Address { page, index })| {
                    let (at, all) = match constraint {
                        ConstraintType::Joint => (index, scene.joint_states.len()),
                        ConstraintType::Point | ConstraintType::Manifold => (page, pages.busy.len()),
                    };
                    self.tasks.push(Task { constraint, block, place: ((u64::from(at) << 32) / all as u64) as u32 });
                };
                self.points.middles(level, colour).for_each(|block| add(ConstraintType::Point, block));
                self.manifolds.middles(level, colour).for_each(|block| add(ConstraintType::Manifold, block));
                self.joints.middles(level, colour).for_each(|block| add(ConstraintType::Joint, block));
                self.tasks[first..].sort_by_key(|task| task.place);
                *tasks = first..self.tasks.len();
            }
        }
        self.tasks_by_place.clone_from(&self.tasks);
        self.tasks_by_place.sort_by_key(|task| task.place);
    }

    fn arrange_overflow(&mut self, pages: &Pages, scene: &Scene) {
        let page = |at: &Address| &pages.busy[at.page as usize];
        let points = self.points.overflow.iter().map(|at| page(at).points.contacts[at.index as usize].contact);
        let manifolds = self.manifolds.overflow.iter().map(|at| page(at).manifolds.contacts[at.index as usize].contact);
        let joints = self.joints.overflow.iter().map(|at| self.colouring.joints[at.index as usize]);
        let level_of = |body| self.strain.level_of(body);
        self.overflow.arrange(
            points.chain(manifolds).chain(joints),
            &scene.poses,
            level_of,
            &mut self.overflow_changes,
        );
    }

    fn divide_refined_bodies(&mut self, step: &Step) {
        self.refined.clear();
        let mut bodies = &self.strain.bodies[..];
        for (level, tasks) in self.refined_tasks.iter_mut().enumerate() {
            let own;
            (own, bodies) = bodies
                .split_at(bodies.partition_point(|(_, strain)| physics::level_of::<Scalar>(*strain) as usize == level));
            let first = self.refined.len();
            self.refined
                .extend(own.chunks(BODIES_PER_TASK).map(|chunk| Mutex::new(RefinedBodies::new(chunk, level, step))));
            *tasks = first..self.refined.len();
        }
    }
}
