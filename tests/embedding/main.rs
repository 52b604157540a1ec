//! The engine inside a renderer that has its own device.

mod bookkeeping;
mod cases;
mod contract;
mod debug_lines;
mod drawing;
mod failures;
mod gameplay;
mod keys;
mod marbles;
mod overlapping;
mod reads;
mod recipes;
mod rollback;
mod soft;
