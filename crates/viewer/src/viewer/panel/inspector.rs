//! All that is known of the picked body.

use egui::{CollapsingHeader, Grid, Ui};
use vulkan_physics::glam::Vec3;
use vulkan_physics::{BodyId, BodyRef, ColliderRef, JointRef, World};

/// The most colliders, joints and contacts that are listed.
const MOST_ROWS: usize = 32;

fn vector(vector: Vec3) -> String {
    format!("{:.3}, {:.3}, {:.3}", vector.x, vector.y, vector.z)
}

fn state(body: &BodyRef) -> &'static str {
    match () {
        () if body.is_set_aside() => "set aside",
        () if !body.is_enabled() => "disabled",
        () if body.is_sleeping() => "asleep",
        () => "awake",
    }
}

fn collider_row(collider: ColliderRef) -> String {
    let role = if collider.is_sensor() { ", sensor" } else { "" };
    let (friction, restitution) = (collider.friction(), collider.restitution());
    format!("{:?}{role}: friction {friction}, restitution {restitution}", collider.shape())
}

fn joint_row(joint: JointRef) -> String {
    let (kind, force, torque) = (joint.kind(), joint.force().length(), joint.torque().length());
    if joint.is_broken() { format!("{kind:?}: broken") } else { format!("{kind:?}: {force:.1} N, {torque:.1} N·m") }
}

fn list(ui: &mut Ui, title: &str, rows: impl Iterator<Item = String>) {
    CollapsingHeader::new(title).show(ui, |ui| rows.take(MOST_ROWS).for_each(|row| _ = ui.label(row)));
}

pub fn show(ui: &mut Ui, world: &World, picked: Option<BodyId>) {
    let Some(body) = picked.and_then(|id| world.body(id).ok()) else {
        ui.weak("Click on a body.");
        return;
    };
    let id = body.id();
    Grid::new("body").min_row_height(0.0).show(ui, |ui| {
        for (name, value) in [
            ("Body", format!("{}, {}, {}", id.slot(), body.kind(), state(&body))),
            ("Position", vector(body.position())),
            ("Rotation", vector(body.rotation().to_scaled_axis())),
            ("Velocity", vector(body.linear_velocity())),
            ("Spin", vector(body.angular_velocity())),
            ("Mass", format!("{:.3} kg", body.mass())),
            ("Inertia", vector(body.inertia().0)),
        ] {
            ui.label(name);
            ui.label(value);
            ui.end_row();
        }
    });
    list(ui, "Colliders", body.colliders().filter_map(|id| world.collider(id).ok()).map(collider_row));
    list(ui, "Joints", world.joints().filter(|joint| joint.bodies().0 == id || joint.bodies().1 == id).map(joint_row));
    let contacts = world.frame_contacts().iter().map(|contact| {
        let other = if contact.a == id { contact.b } else { contact.a };
        format!("Body {}: {:.2} N·s, {:.1} mm deep", other.slot(), contact.impulse, 1000.0 * contact.depth)
    });
    list(ui, "Contacts", contacts);
}
