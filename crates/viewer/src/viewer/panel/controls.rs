//! The panel's widgets.

use clap::ValueEnum;
use egui::{Button, CollapsingHeader, ComboBox, DragValue, Slider, Ui};
use scenes::{AnyScene, SceneSet};
use vulkan_physics::{Result, World};

use super::{inspector, plot};
use crate::viewer::lines::{Layer, Lines};
use crate::viewer::painter::Surfaces;
use crate::viewer::session::{Content, Session};

/// What takes more than a change to the session.
#[derive(Clone, Copy)]
pub enum Request {
    /// Go over to a scene, of so many things.
    Scene(AnyScene, u32),
    /// Start again, with or without sleeping, and with the other settings as they are.
    Restart { sleeping: bool },
    /// Go to the state after so many steps.
    Seek(u64),
}

pub struct Controls {
    /// The number in the box beside the scene.
    count: u32,
    pub error: Option<String>,
}

impl Controls {
    pub fn of(session: &Session) -> Self {
        let count = if let Content::Scene(_, count) = session.content { count } else { 1 };
        Self { count, error: None }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) -> Option<Request> {
        let mut request = self.scene(ui, session);
        request = time(ui, session).or(request);
        let mut outcome = backend(ui, &mut session.world);
        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
        section(ui, "Debug lines", true, |ui| lines(ui, &mut session.lines, session.lines_left_out));
        section(ui, "Milliseconds a step", true, |ui| plot::show(ui, &session.timings, &session.world));
        section(ui, "Picked body", true, |ui| inspector::show(ui, &session.world, session.picked));
        section(ui, "Settings", false, |ui| {
            outcome = outcome.clone().and(settings(ui, &mut session.world));
            let mut sleeping = session.world.sleeping();
            if ui.checkbox(&mut sleeping, "Sleeping (restarts)").changed() {
                request = Some(Request::Restart { sleeping });
            }
        });
        if request.is_some() || outcome.is_err() {
            self.error = outcome.err().map(|error| error.to_string());
        }
        request
    }

    fn scene(&mut self, ui: &mut Ui, session: &Session) -> Option<Request> {
        let shown = if let Content::Scene(scene, _) = session.content { Some(scene) } else { None };
        let mut request = None;
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("scene").selected_text(session.content.name()).height(500.0).show_ui(ui, |ui| {
                for &scene in AnyScene::value_variants() {
                    let help = scene.to_possible_value().and_then(|value| Some(value.get_help()?.to_string()));
                    let entry = ui.selectable_label(shown == Some(scene), scene.name());
                    if entry.on_hover_text(help.unwrap_or_default()).clicked() {
                        self.count = scene.default_count();
                        request = Some(Request::Scene(scene, self.count));
                    }
                }
            });
            if let Some(scene) = shown {
                let count = ui.add(DragValue::new(&mut self.count).range(1..=16_000_000).speed(10));
                let count = count.on_hover_text("About how many bodies, particles or vertices");
                let is_new = !matches!(session.content, Content::Scene(_, built) if built == self.count);
                if is_new && (count.drag_stopped() || count.lost_focus()) {
                    request = Some(Request::Scene(scene, self.count));
                }
            }
            if ui.button("Restart").clicked() {
                request = Some(Request::Restart { sleeping: session.world.sleeping() });
            }
        });
        request
    }
}

fn section(ui: &mut Ui, title: &str, starts_open: bool, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(title).default_open(starts_open).show(ui, contents);
}

fn time(ui: &mut Ui, session: &mut Session) -> Option<Request> {
    let now = session.world.next_step();
    let span = session.history.span();
    let mut step = now;
    ui.horizontal(|ui| {
        session.paused ^=
            ui.add(Button::new(if session.paused { "Run" } else { "Pause" }).min_size([48.0, 0.0].into())).clicked();
        let has_earlier = span.as_ref().is_some_and(|span| *span.start() < now);
        step -= u64::from(ui.add_enabled(has_earlier, Button::new("Back")).clicked());
        if ui.button("Step").clicked() {
            session.take_single_step();
        }
        if session.game.is_none() {
            ui.checkbox(&mut session.history.is_recording, "Snapshots");
        }
    });
    ui.spacing_mut().slider_width = 190.0;
    let slider = Slider::new(&mut step, span.clone().unwrap_or(now..=now)).clamping(egui::SliderClamping::Edits);
    ui.add_enabled(span.is_some(), slider);
    ui.reset_style();
    (step != now).then_some(Request::Seek(step))
}

fn backend(ui: &mut Ui, world: &mut World) -> Result<()> {
    let mut wants_gpu = world.gpu_enabled();
    ui.horizontal(|ui| {
        ui.radio_value(&mut wants_gpu, true, "GPU");
        ui.radio_value(&mut wants_gpu, false, "CPU");
    });
    if let Some(details) = world.fallback_details().filter(|_| wants_gpu) {
        ui.colored_label(ui.visuals().warn_fg_color, format!("On the CPU: {details}"));
    }
    if wants_gpu == world.gpu_enabled() { Ok(()) } else { world.set_gpu_enabled(wants_gpu) }
}

fn lines(ui: &mut Ui, lines: &mut Lines, left_out: u32) {
    egui::Grid::new("layers").show(ui, |ui| {
        for row in Layer::value_variants().chunks(2) {
            for &layer in row {
                let mut is_on = lines.layers.contains(&layer);
                if ui.checkbox(&mut is_on, layer.label()).changed() {
                    lines.layers.retain(|other| *other != layer);
                    lines.layers.extend(is_on.then_some(layer));
                }
            }
            ui.end_row();
        }
    });
    ui.horizontal(|ui| {
        ui.radio_value(&mut lines.surfaces, Surfaces::Shown, "Solid bodies");
        ui.radio_value(&mut lines.surfaces, Surfaces::Hidden, "Lines alone");
    });
    ui.add(Slider::new(&mut lines.marker_size, 0.005..=5.0).logarithmic(true).text("Markers"));
    ui.add(Slider::new(&mut lines.reach, 0.02..=20.0).logarithmic(true).text("Reach"));
    if left_out > 0 {
        ui.colored_label(ui.visuals().warn_fg_color, format!("{left_out} lines have no room; shorten the reach"));
    }
}

fn settings(ui: &mut Ui, world: &mut World) -> Result<()> {
    let mut gravity = world.gravity();
    ui.horizontal(|ui| {
        gravity.as_mut().iter_mut().for_each(|each| _ = ui.add(DragValue::new(each).range(-100.0..=100.0).speed(0.05)));
        ui.label("Gravity");
    });
    let (mut substeps, mut fine_steps, mut continuous) = (world.substeps(), world.fine_steps(), world.continuous());
    ui.add(Slider::new(&mut substeps, 1..=16).text("Substeps"));
    ui.add(Slider::new(&mut fine_steps, 1..=16).text("Fine steps"));
    ui.checkbox(&mut continuous, "Continuous collision");
    world.set_gravity(gravity)?;
    world.set_substeps(substeps)?;
    world.set_fine_steps(fine_steps)?;
    world.set_continuous(continuous)
}
