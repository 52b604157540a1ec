//! The engine inside a renderer that has its own device.

mod bookkeeping;
mod contract;
mod drawing;
mod failures;
mod gameplay;
mod overlapping;
