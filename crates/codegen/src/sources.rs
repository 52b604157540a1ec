//! A folder of GLSL, read into memory.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The file that includes all the GLSL that is translated to Rust.
pub const SHARED: &str = "shared.glsl";

/// The code that decides what an archive holds, which is therefore among its inputs.
const COMPILER: [&str; 7] = [
    include_str!("compile/mod.rs"),
    include_str!("compile/bindings.rs"),
    include_str!("compile/glsl.rs"),
    include_str!("compile/probe.rs"),
    include_str!("compile/repair.rs"),
    include_str!("compile/strip.rs"),
    include_str!("spirv/strict.rs"),
];

/// The shaders of the engine, or of a renderer.
pub struct Sources {
    /// The first folder holds the archive.
    pub(crate) folders: Vec<PathBuf>,
    /// Each file's text, with Unix line ends, by its path within its folder.
    pub(crate) files: BTreeMap<String, String>,
}

impl Sources {
    /// Reads the engine's kernels and shared GLSL.
    pub fn engine(folder: &Path) -> Result<Self> {
        Self::read(&[folder])
    }

    /// Reads a renderer's shaders, and the folder of headers that they may include.
    pub fn renderer(folder: &Path, include: &Path) -> Result<Self> {
        Self::read(&[folder, include])
    }

    #[cfg(feature = "compile-shaders")]
    pub(crate) fn shared_text(glsl: &str) -> Self {
        Self { folders: Vec::new(), files: [(SHARED.into(), glsl.into())].into() }
    }

    fn read(folders: &[&Path]) -> Result<Self> {
        let mut files = BTreeMap::new();
        for folder in folders {
            read_folder(folder, "", &mut files).with_context(|| format!("reading {}", folder.display()))?;
        }
        Ok(Self { folders: folders.iter().map(|folder| folder.to_path_buf()).collect(), files })
    }

    /// A hash of all that the SPIR-V depends on, but for the version of shaderc.
    pub(crate) fn hash(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        let files = self.files.iter().flat_map(|(path, text)| [path.as_str(), text]);
        for line in files.chain(COMPILER).flat_map(str::lines) {
            hasher.update(line.as_bytes());
            hasher.update(b"\n");
        }
        hasher.finalize()
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn read_folder(folder: &Path, prefix: &str, files: &mut BTreeMap<String, String>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            read_folder(&entry.path(), &format!("{name}/"), files)?;
        } else if [".glsl", ".comp", ".vert", ".frag"].iter().any(|ending| name.ends_with(ending)) {
            files.insert(name, fs::read_to_string(entry.path())?.replace("\r\n", "\n"));
        }
    }
    Ok(())
}
