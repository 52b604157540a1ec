//! The library's modules depend on each other in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A module's path from the crate's root, and its code without comments.
type Sources = BTreeMap<Vec<String>, String>;

fn read_sources(folder: &Path, module: &[String], sources: &mut Sources) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let own = if name == "mod" || name == "lib" { module.to_vec() } else { [module, &[name.into()]].concat() };
        if path.is_dir() {
            read_sources(&path, &own, sources);
        } else {
            let text = std::fs::read_to_string(&path).unwrap();
            sources
                .insert(own, text.lines().map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n"));
        }
    }
}

fn sources() -> Sources {
    let mut sources = Sources::new();
    read_sources(&PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
    sources
}

/// The paths that the start of `text` names. There are several if it has braces, as in `a::{b, c::d}`.
fn paths_at(text: &str) -> Vec<Vec<String>> {
    let mut paths = Vec::new();
    let mut path: Vec<String> = Vec::new();
    // For each open brace, the length of the path before it.
    let mut prefixes = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start();
        let (name, after) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()));
        path.extend((!name.is_empty()).then(|| name.into()));
        if let Some(after) = after.strip_prefix("::{") {
            prefixes.push(path.len());
            rest = after;
        } else if let Some(after) = after.strip_prefix("::") {
            rest = after;
        } else {
            paths.push(path.clone());
            let Some(end) = after.find([',', '}']).filter(|_| !prefixes.is_empty()) else { return paths };
            let prefix = if after[end..].starts_with('}') { prefixes.pop() } else { prefixes.last().copied() };
            path.truncate(prefix.unwrap());
            rest = &after[end + 1..];
        }
    }
}

/// Every path from the crate's root that a module's code starts with `crate::` or `super::`.
fn paths_used(module: &[String], code: &str) -> Vec<Vec<String>> {
    let mut used = Vec::new();
    for (start, base) in [("crate::", &[][..]), ("super::", &module[..module.len().saturating_sub(1)])] {
        for (at, _) in code.match_indices(start).filter(|(at, _)| !code[..*at].ends_with("::")) {
            for path in paths_at(&code[at..]) {
                let ups = path[1..].iter().take_while(|name| *name == "super").count();
                used.push([&base[..base.len() - ups], &path[1 + ups..]].concat());
            }
        }
    }
    used
}

/// Each module's dependencies among the modules that share its parent.
fn dependencies(sources: &Sources) -> BTreeMap<Vec<String>, BTreeSet<Vec<String>>> {
    // A name such as `crate::World` stands for the module that the root exports it from.
    let root = &sources[&vec![]];
    let exports: Vec<_> = root
        .split("pub use ")
        .skip(1)
        .flat_map(paths_at)
        .filter(|path| path.last().is_some_and(|name| name.starts_with(char::is_uppercase)))
        .collect();
    let mut graph = BTreeMap::<_, BTreeSet<_>>::new();
    for (module, code) in sources.iter().filter(|(module, _)| !module.is_empty()) {
        for path in paths_used(module, code).iter().filter(|path| !path.is_empty()) {
            let path = exports.iter().find(|export| export.last() == path.first()).unwrap_or(path);
            let shared = module.iter().zip(path).take_while(|(a, b)| a == b).count();
            if shared < module.len().min(path.len()) && sources.contains_key(&path[..=shared]) {
                graph.entry(module[..=shared].to_vec()).or_default().insert(path[..=shared].to_vec());
            }
        }
    }
    graph
}

#[test]
fn no_modules_form_a_circle() {
    let mut graph = dependencies(&sources());
    assert!(graph.len() > 50, "only {} modules were found to use others", graph.len());
    // Take away whatever depends on nothing that is left. Only circles, and what uses them, remain.
    while let Some(free) = graph.iter().find(|(_, used)| used.iter().all(|other| !graph.contains_key(other))) {
        graph.remove(&free.0.clone());
    }
    assert!(graph.is_empty(), "{graph:?}");
}

#[test]
fn vulkan_layer_knows_no_physics_and_the_backends_know_nothing_of_each_other() {
    let graph = dependencies(&sources());
    let used_by =
        |module: &str| -> Vec<&str> { graph[&vec![module.to_string()]].iter().map(|used| &used[0][..]).collect() };
    assert_eq!(used_by("vulkan"), ["common"]);
    assert!(used_by("gpu").contains(&"vulkan") && !used_by("gpu").contains(&"cpu"));
    assert!(!used_by("cpu").contains(&"gpu") && !used_by("cpu").contains(&"vulkan"));
}
