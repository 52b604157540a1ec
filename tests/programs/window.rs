//! The viewer on a display of its own, worked by `xdotool`.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::files::YARD;
use crate::{example, scratch_file};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[track_caller]
fn wait_for<T>(mut attempt: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match attempt() {
            Ok(found) => return found,
            Err(state) => assert!(start.elapsed() < Duration::from_secs(180), "gave up at: {state}"),
        }
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// A viewer's window. The fields are in the order in which they must be dropped.
struct Desk {
    viewer: Running,
    _server: Running,
    display: String,
    log: PathBuf,
    window: String,
}

impl Desk {
    fn open(scene: &str, arguments: &str) -> Self {
        Self::running(scene, example("rigid_bodies", &format!("--scene {scene} {arguments}")))
    }

    fn running(name: &str, mut viewer: Command) -> Self {
        let mut server = Command::new("Xvfb");
        // Otherwise it restarts whenever `xdotool` leaves it with no client, and refuses a viewer that connects just
        // then.
        server.arg("-noreset");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x600x24"]).stdout(Stdio::piped());
        let mut server = Running(server.spawn().expect("this test needs Xvfb; run scripts/setup"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let log = scratch_file(&format!("viewer_{name}.log"));
        viewer.args(["--width", "320", "--height", "240"]);
        let viewer = Running(viewer.env("DISPLAY", &display).stderr(File::create(&log).unwrap()).spawn().unwrap());
        let mut desk = Self { viewer, _server: server, display, log, window: String::new() };
        let found = || Some(desk.xdotool("search --name bodies")).filter(|id| !id.is_empty());
        desk.window = wait_for(|| found().ok_or_else(|| desk.messages()));
        desk
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("this test needs xdotool; run scripts/setup").stdout).unwrap().trim().to_owned()
    }

    fn messages(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    #[track_caller]
    fn title_with(&self, part: &str) -> String {
        wait_for(|| {
            let title = self.xdotool(&format!("getwindowname {}", self.window));
            if title.contains(part) { Ok(title) } else { Err(format!("{title:?} lacks {part:?}; {}", self.messages())) }
        })
    }

    /// The step at which the viewer has paused. A title with a new size comes after the frames that were in flight.
    fn paused_step(&self, width: u32, height: u32) -> u64 {
        self.title_with("paused");
        self.xdotool(&format!("windowsize {} {width} {height}", self.window));
        let title = self.title_with(&format!("{width}x{height}"));
        title.split_once("| step ").unwrap().1.split_once(',').unwrap().0.parse().unwrap()
    }

    fn click(&self, (x, y): (u32, u32)) {
        self.xdotool(&format!("mousemove --window {} {x} {y} click 1", self.window));
    }
}

#[test]
#[ignore = "long; scripts/test --full runs it"]
fn keys_walk_a_character_and_drive_a_car() {
    // Left to itself, a walker goes at 2 m/s, and never stops.
    let desk = Desk::open("crowd", "--bodies 1");
    desk.xdotool(&format!("windowfocus --sync {} keydown Up", desk.window));
    desk.title_with("playing at 4 m/s");
    desk.xdotool("keyup Up");
    desk.title_with("playing at 0 m/s");
    drop(desk);

    let desk = Desk::open("traffic", "--bodies 1");
    desk.xdotool(&format!("windowfocus --sync {} keydown Return", desk.window));
    desk.title_with("playing at 0 m/s");
    desk.xdotool("keyup Return keydown Up");
    wait_for(|| {
        let title = desk.title_with("playing at ");
        let speed = title.split_once("playing at ").and_then(|(_, rest)| rest.split_once(' ')?.0.parse::<u32>().ok());
        speed.filter(|speed| *speed >= 3).ok_or(title)
    });
}

#[test]
fn viewer_runs_resizes_and_obeys_its_keys() {
    let mut desk = Desk::open("box_pile", "--bodies 40 --validate");
    let (window, messages) = (&desk.window, || desk.messages());
    let (xdotool, title_with) = (|arguments: &str| desk.xdotool(arguments), |part: &str| desk.title_with(part));
    title_with("45 bodies | GPU");
    xdotool(&format!("windowsize {window} 500 300"));
    title_with("500x300");
    xdotool(&format!("windowfocus --sync {window} key t key b"));
    title_with("46 bodies | CPU");
    xdotool("key b mousemove 50 50 mousedown 1 mousemove 90 70 mouseup 1 click 4");
    title_with("46 bodies | GPU");

    xdotool("key space");
    let step = desk.paused_step(200, 400);
    xdotool("key n");
    title_with(&format!("step {}, paused", step + 1));

    wait_for(|| {
        let mut spots = (150..260).step_by(12).flat_map(|y| [70, 100, 130].map(|x| (x, y)));
        let grabs = |(x, y)| {
            xdotool(&format!("mouseup 1 mousemove --window {window} {x} {y} mousedown 1 sleep 0.7"));
            xdotool(&format!("getwindowname {window}")).contains("holding a body")
        };
        if spots.any(grabs) { Ok(()) } else { Err(format!("no body was picked; {}", messages())) }
    });
    xdotool("mousemove_relative 5 5 key space sleep 0.3 mouseup 1");
    title_with("46 bodies");

    xdotool("key Escape");
    assert!(wait_for(|| desk.viewer.0.try_wait().unwrap().ok_or_else(|| desk.messages())).success());
    assert!(!desk.messages().contains("vulkan:"), "{}", desk.messages());
}

#[test]
fn viewer_reads_its_file_again_and_keeps_its_world_if_that_is_broken() {
    let file = scratch_file("edited.gltf");
    fs::write(&file, YARD).unwrap();
    let mut viewer = example("rigid_bodies", "--backend cpu --validate");
    viewer.arg(&file);
    let desk = Desk::running("file", viewer);
    desk.title_with("edited.gltf | 26 bodies");

    fs::write(&file, "{").unwrap();
    desk.xdotool(&format!("windowfocus --sync {} key t key r", desk.window));
    wait_for(|| desk.messages().contains("edited.gltf: it is cut short").then_some(()).ok_or_else(|| desk.messages()));
    desk.title_with("27 bodies");
    fs::write(&file, YARD).unwrap();
    desk.xdotool("key r");
    desk.title_with("26 bodies");
    assert!(!desk.messages().contains("vulkan:"), "{}", desk.messages());
}

#[test]
#[ignore = "long; scripts/test --full runs it"]
fn panel_steps_back_changes_the_backend_and_chooses_a_scene() {
    let [scenes, pause, back, step_button, outlines] = [(55, 11), (30, 32), (80, 32), (123, 32), (33, 116)];
    let [cpu, second_scene] = [(66, 74), (40, 35)];
    let desk = Desk::open("sphere_pile", "--bodies 20 --validate");
    wait_for(|| Some(desk.title_with("| GPU")).filter(|title| !title.contains("step 0")).ok_or_else(String::new));
    desk.xdotool(&format!("windowfocus --sync {0} key p windowsize {0} 330 240", desk.window));
    desk.title_with("330x240");
    desk.click(outlines);
    desk.click(pause);
    let step = desk.paused_step(340, 240);
    desk.click(step_button);
    desk.title_with(&format!("step {}, paused", step + 1));
    desk.paused_step(350, 240);
    desk.click(back);
    desk.title_with(&format!("step {step}, paused"));

    desk.click(cpu);
    desk.xdotool("key space");
    desk.title_with("| CPU");
    desk.click(scenes);
    desk.xdotool(&format!("windowsize {} 360 240", desk.window));
    desk.title_with("360x240");
    desk.click(second_scene);
    desk.title_with("pyramid | 1276 bodies | CPU");
    assert!(!desk.messages().contains("vulkan:"), "{}", desk.messages());
}
