//! The panel at the window's side.

mod controls;
mod inspector;
mod plot;
mod renderer;

use std::rc::Rc;

use anyhow::Result;
use egui::ViewportId;
use vulkan_physics::ash::vk;
use winit::event::WindowEvent;
use winit::window::Window;

use controls::Controls;
pub use controls::Request;
pub use renderer::Drawing;
use renderer::Renderer;

use super::FRAMES_IN_FLIGHT;
use super::session::Session;
use crate::renderer::{Context, Target};

/// In points.
const WIDTH: f32 = 260.0;
/// A narrower window starts without the panel.
const LEAST_WINDOW_WIDTH: u32 = 640;

pub struct Panel {
    pub is_open: bool,
    controls: Controls,
    input: egui_winit::State,
    /// What `run` has left to be drawn, and its pixels for each point.
    shapes: (Vec<egui::ClippedPrimitive>, f32),
    renderer: Renderer,
}

impl Panel {
    pub fn new(context: &Rc<Context>, window: &Window, target: &Target, session: &Session) -> Result<Self> {
        let scale = Some(window.scale_factor() as f32);
        Ok(Self {
            is_open: target.size.width >= LEAST_WINDOW_WIDTH,
            controls: Controls::of(session),
            input: egui_winit::State::new(egui::Context::default(), ViewportId::ROOT, window, scale, None, None),
            shapes: (Vec::new(), 1.0),
            renderer: Renderer::new(context, target, FRAMES_IN_FLIGHT)?,
        })
    }

    /// Returns whether the event was meant for the panel.
    pub fn takes(&mut self, window: &Window, event: &WindowEvent) -> bool {
        self.input.on_window_event(window, event).consumed && self.is_open
    }

    /// Shows an error until the next thing is asked for.
    pub fn report(&mut self, error: &anyhow::Error) {
        self.controls.error = Some(format!("{error:#}"));
    }

    /// Takes in the user's input, and returns what the viewer must do about it.
    pub fn run(&mut self, window: &Window, session: &mut Session) -> Option<Request> {
        let context = self.input.egui_ctx().clone();
        let mut request = None;
        let output = context.run(self.input.take_egui_input(window), |context| {
            if self.is_open {
                egui::SidePanel::left("panel").exact_width(WIDTH).resizable(false).show(context, |ui| {
                    let asked = egui::ScrollArea::vertical().show(ui, |ui| self.controls.show(ui, session)).inner;
                    request = asked.or(request.take());
                });
            }
        });
        self.input.handle_platform_output(window, output.platform_output);
        self.renderer.update_font(output.textures_delta);
        self.shapes = (context.tessellate(output.shapes, output.pixels_per_point), output.pixels_per_point);
        request
    }

    /// # Safety
    /// The last frame at this `place` in the ring has run.
    pub unsafe fn prepare(&mut self, place: usize, size: vk::Extent2D) -> Result<Drawing> {
        // SAFETY: the caller's promise.
        unsafe { self.renderer.prepare(place, &self.shapes.0, size, self.shapes.1) }
    }

    /// # Safety
    /// `commands` is recording inside the picture's pass, and `drawing` is its frame's.
    pub unsafe fn draw(&self, commands: vk::CommandBuffer, drawing: &Drawing) {
        // SAFETY: the caller's promise.
        unsafe { self.renderer.draw(commands, drawing) }
    }
}
