//! How well an engine has solved a scene, judged from its poses alone.

use anyhow::Result;
use scenes::{JointDef, Layout, Partner, Scene};
use vulkan_physics::glam::{Quat, Vec3};

use super::rapier;
use super::worker::Job;

pub fn is_stack(scene: Scene) -> bool {
    matches!(scene, Scene::Pyramid | Scene::ManyPyramids)
}

/// Joint gaps through a whole run. A hanging net bounces, so those of any one step tell only where in its swing it is.
#[derive(Default)]
pub struct JointGaps {
    sum: f64,
    count: u32,
    widest: f32,
}

impl JointGaps {
    pub fn add(&mut self, layout: &Layout, poses: &[(Vec3, Quat)]) {
        for gap in layout.joints.iter().map(|joint| gap(layout, joint, poses)) {
            *self = Self { sum: self.sum + f64::from(gap), count: self.count + 1, widest: self.widest.max(gap) };
        }
    }
}

/// Describes the joint gaps, and the overlaps and drift after so many steps, in millimetres.
pub fn describe(job: Job, steps: u32, poses: &[(Vec3, Quat)], gaps: &JointGaps) -> Result<String> {
    let mut layout = job.scene.layout(job.bodies);
    let escaped = poses.iter().filter(|(position, _)| layout.has_escaped(*position)).count();
    let mut findings = vec![format!("{escaped} escaped")];
    if gaps.count > 0 {
        let mean = gaps.sum / f64::from(gaps.count);
        findings.push(format!("joint gap {:.3} mean, {:.2} widest", 1000.0 * mean, 1000.0 * gaps.widest));
    }
    if layout.has_actors() {
        let travels = layout.standing().zip(poses).map(|(start, (end, _))| start.distance(*end));
        findings.push(format!("travel {:.0} mean", 1000.0 * travels.sum::<f32>() / poses.len() as f32));
        layout.walkers = poses[layout.dynamic.len()..].iter().map(|(position, _)| *position).collect();
    }
    let mut drift = 0.0;
    for (def, (position, rotation)) in layout.dynamic.iter_mut().zip(poses) {
        drift = def.position.distance(*position).max(drift);
        def.position = *position;
        def.rotation = *rotation;
    }
    if is_stack(job.scene) {
        findings.push(format!("drift {:.1}", 1000.0 * drift));
    }
    for def in &mut layout.kinematic {
        def.rotation = Quat::from_scaled_axis(def.spin * scenes::DT * steps as f32) * def.rotation;
    }
    let depths = rapier::overlaps(&layout)?;
    if let Some(high) = depths.get(depths.len() * 99 / 100) {
        let mean = depths.iter().sum::<f32>() / depths.len() as f32;
        findings.push(format!("{} overlaps, {:.2} mean, {:.2} p99", depths.len(), 1000.0 * mean, 1000.0 * high));
    }
    Ok(findings.join("; "))
}

/// The distance between a joint's two anchors.
fn gap(layout: &Layout, joint: &JointDef, poses: &[(Vec3, Quat)]) -> f32 {
    let carried = |body: usize| {
        let (def, (position, rotation)) = (&layout.dynamic[body], poses[body]);
        position + rotation * (def.rotation.inverse() * (joint.anchor - def.position))
    };
    match joint.a {
        Partner::Fixed(_) => joint.anchor,
        Partner::Dynamic(body) => carried(body),
    }
    .distance(carried(joint.b))
}
