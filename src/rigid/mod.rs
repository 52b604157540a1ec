//! Rigid bodies, colliders and joints as the user describes them, and the host's records of them.

mod body;
mod changes;
mod collider;
mod config;
mod controllers;
mod edit;
mod joint;
mod mass;
mod material;
mod registry;
mod timetable;
mod words;

pub use body::{Body, CheckedBody, constant_load};
pub use collider::{CheckedCollider, Collider, HullPlacement, solid_of};
pub use config::WorldConfig;
pub use controllers::{
    Character, Controllers, Vehicle, Wheel, checked_character, checked_controls, checked_walking, checked_wheel,
};
pub use edit::{BodySetting, CharacterSetting, ColliderSetting, Edit, JointSetting, VehicleSetting};
pub use joint::{Fittings, Given, Joint, Joints, Spring};
pub use mass::{GivenMass, GivenSpread, weighed};
pub use material::Material;
pub use registry::{Count, Registry};
pub use timetable::{Subject, Timetable};
