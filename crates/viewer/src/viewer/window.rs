//! The window's events.

use std::path::Path;

use anyhow::Result;
use vulkan_physics::WorldConfig;
use vulkan_physics::glam::Vec2;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

use super::interactive::Viewer;
use super::panel::Request;
use super::player::{self, Player};
use super::{Content, ViewerConfig};

const HELP: &str = "drag: move a body, or orbit | right drag: pan | wheel: zoom | space: pause | N: one step | \
    backspace: one step back | T: throw | B: backend | L: debug lines | P: panel | R: restart | \
    drop a glTF file to run it | escape: quit";

struct App<'a> {
    config: &'a ViewerConfig<'a>,
    last_step: Option<u64>,
    viewer: Option<Viewer>,
    held: Option<MouseButton>,
    cursor: Vec2,
    outcome: Result<()>,
}

fn is_gltf(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ["glb", "gltf"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// Connects to the display, if there is one.
pub fn connect() -> Option<EventLoop<()>> {
    EventLoop::new().ok()
}

/// Runs until the window is closed, or the world has taken `steps`.
pub fn show(events: EventLoop<()>, config: &ViewerConfig, steps: Option<u32>) -> Result<()> {
    if config.content == Content::MarbleRun {
        println!("left, right: move the cup | up: blow");
    }
    println!("{HELP}");
    let mut app =
        App { config, last_step: steps.map(u64::from), viewer: None, held: None, cursor: Vec2::ZERO, outcome: Ok(()) };
    events.run_app(&mut app)?;
    app.outcome
}

impl App<'_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let size = PhysicalSize::new(self.config.size.width, self.config.size.height);
        let window =
            events.create_window(Window::default_attributes().with_title("vulkan-physics").with_inner_size(size))?;
        window.request_redraw();
        let viewer = self.viewer.insert(Viewer::new(window, self.config)?);
        if Player::of(&viewer.session.world).is_some() {
            println!("{}", player::HELP);
        }
        Ok(())
    }

    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        let Some(viewer) = &mut self.viewer else { return Ok(()) };
        let is_for_panel = viewer.panel.takes(&viewer.window, &event);
        match event {
            // What the scene holds is let go of wherever the cursor is.
            WindowEvent::MouseInput { .. } | WindowEvent::MouseWheel { .. } if is_for_panel && self.held.is_none() => {}
            WindowEvent::KeyboardInput { event, .. } if is_for_panel && event.state.is_pressed() => {}
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => viewer.note_resized(),
            // A scene's buffers and images may be dropped along with it.
            WindowEvent::DroppedFile(path) if viewer.loading.is_some() && !is_gltf(&path) => {}
            WindowEvent::DroppedFile(path) => viewer.load(path, WorldConfig::default()),
            WindowEvent::RedrawRequested => {
                viewer.frame()?;
                viewer.window.request_redraw();
                if self.last_step.is_some_and(|last| viewer.session.world.profile().steps >= last) {
                    events.exit();
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.held = state.is_pressed().then_some(button);
                viewer.let_go()?;
                if self.held == Some(MouseButton::Left) {
                    viewer.grab(self.cursor)?;
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                let cursor = Vec2::new(position.x as f32, position.y as f32);
                let drag = cursor - self.cursor;
                self.cursor = cursor;
                match self.held {
                    Some(_) if viewer.session.mouse_joint.is_some() => viewer.drag(self.cursor)?,
                    Some(MouseButton::Left) => viewer.camera.orbit(drag),
                    Some(_) => viewer.camera.pan(drag),
                    None => {}
                }
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => {
                viewer.camera.zoom(notches)
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                viewer.camera.zoom(pixels.y as f32 / 40.0)
            }
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                let is_down = event.state == ElementState::Pressed;
                match event.logical_key.as_ref() {
                    Key::Named(NamedKey::ArrowLeft) => viewer.keys.left = is_down,
                    Key::Named(NamedKey::ArrowRight) => viewer.keys.right = is_down,
                    Key::Named(NamedKey::ArrowUp) => viewer.keys.up = is_down,
                    Key::Named(NamedKey::ArrowDown) => viewer.keys.down = is_down,
                    Key::Named(NamedKey::Enter) => viewer.keys.enter = is_down,
                    _ if is_synthetic || !is_down => {}
                    Key::Named(NamedKey::Escape) => events.exit(),
                    Key::Named(NamedKey::Space) => viewer.session.paused = !viewer.session.paused,
                    Key::Named(NamedKey::Backspace) => {
                        viewer.serve(Request::Seek(viewer.session.world.next_step().saturating_sub(1)))
                    }
                    Key::Character("n" | "N") => viewer.session.take_single_step(),
                    Key::Character("r" | "R") => {
                        viewer.serve(Request::Restart { sleeping: viewer.session.world.sleeping() })
                    }
                    Key::Character("l" | "L") => viewer.session.lines.toggle(),
                    Key::Character("p" | "P") => viewer.panel.is_open = !viewer.panel.is_open,
                    Key::Character("t" | "T") => viewer.throw()?,
                    Key::Character("b" | "B") => {
                        viewer.session.world.set_gpu_enabled(!viewer.session.world.gpu_enabled())?
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn stop_after_an_error(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.outcome = result;
            self.viewer = None;
            events.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.viewer.is_none() {
            let result = self.open(events);
            self.stop_after_an_error(events, result);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let result = self.handle(events, event);
        self.stop_after_an_error(events, result);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.viewer = None;
    }
}
