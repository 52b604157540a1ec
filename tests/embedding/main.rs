//! The engine inside a renderer that has its own device.

mod contract;
mod drawing;
mod gameplay;
