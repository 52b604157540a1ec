//! The stages' times, stacked.

use egui::{Align2, Color32, FontId, Rect, RichText, Sense, Ui, pos2, vec2};
use vulkan_physics::{Backend, GpuPhysics, Stage, World};

use crate::viewer::timings::{SAMPLES, Timings};

const HEIGHT: f32 = 70.0;
const COLOURS: [Color32; 6] = [
    Color32::from_rgb(86, 180, 233),
    Color32::from_rgb(0, 178, 130),
    Color32::from_rgb(230, 159, 0),
    Color32::from_rgb(240, 228, 66),
    Color32::from_rgb(204, 121, 167),
    Color32::from_rgb(233, 104, 40),
];

pub fn show(ui: &mut Ui, timings: &Timings, world: &World) {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let area = response.rect;
    painter.rect_filled(area, 2.0, ui.visuals().extreme_bg_color);
    // The top is twice the median, so that a step which compiled a pipeline does not flatten the rest.
    let mut totals: Vec<f32> = timings.samples.iter().map(|sample| sample.iter().sum()).collect();
    totals.sort_by(f32::total_cmp);
    let top = totals.get(totals.len() / 2).map_or(1.0, |median| (2.0 * median).max(0.001));
    let width = area.width() / SAMPLES as f32;
    for (age, sample) in timings.samples.iter().rev().enumerate() {
        let right = area.right() - age as f32 * width;
        let mut floor = area.bottom();
        for (time, colour) in sample.iter().zip(COLOURS.iter().cycle()).filter(|(time, _)| **time > 0.0) {
            let ceiling = floor - time / top * HEIGHT;
            painter.rect_filled(Rect::from_min_max(pos2(right - width, ceiling), pos2(right, floor)), 0.0, *colour);
            floor = ceiling;
        }
    }
    painter.text(area.left_top(), Align2::LEFT_TOP, format!("{top:.2}"), FontId::monospace(10.0), Color32::WHITE);

    egui::Grid::new("stages").min_row_height(0.0).show(ui, |ui| {
        for ((stage, time), colour) in Stage::ALL.iter().zip(timings.recent()).zip(COLOURS.iter().cycle()) {
            ui.colored_label(*colour, stage.to_string());
            ui.label(RichText::new(format!("{time:8.3}")).monospace());
            ui.end_row();
        }
    });
    if world.backend() == Backend::Gpu && world.gpu().is_some_and(GpuPhysics::is_software) {
        ui.weak("A software driver: this is no GPU's speed.");
    }
}
