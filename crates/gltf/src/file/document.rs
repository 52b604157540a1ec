//! A file's container and its JSON.

use std::borrow::Cow;

use gltf::json;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::root::Root;
use crate::error::{Error, ErrorKind, Result, malformed};

const GLB_HEADER_BYTES: usize = 12;

/// The starts of the names of the extensions that are read, or that change nothing that collides.
const ACCEPTED_EXTENSIONS: [&str; 16] = [
    "KHR_physics_rigid_bodies",
    "KHR_implicit_shapes",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_techniques_",
    "KHR_xmp",
    "KHR_audio",
    "KHR_node_",
    "KHR_animation_pointer",
    "KHR_interactivity",
];

/// The parts of the JSON that are read. Where the `gltf` crate asks for more than the format does, they are our own.
pub struct Document {
    pub accessors: Vec<json::Accessor>,
    pub animations: Vec<Animation>,
    pub buffers: Vec<json::Buffer>,
    pub buffer_views: Vec<json::buffer::View>,
    pub extensions: Map<String, Value>,
    pub images: Vec<json::Image>,
    pub materials: Vec<Value>,
    pub meshes: Vec<json::Mesh>,
    pub nodes: Vec<json::Node>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub skins: Vec<json::Skin>,
    pub textures: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub channels: Vec<Channel>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub target: Target,
}

#[derive(Deserialize)]
pub struct Target {
    node: Option<usize>,
    #[serde(default)]
    extensions: Value,
}

impl Target {
    fn pointer(&self) -> Option<&str> {
        self.extensions["KHR_animation_pointer"]["pointer"].as_str()
    }

    /// The node that is animated, by its index or through a pointer.
    pub fn node(&self) -> Option<usize> {
        self.node.or_else(|| self.pointer()?.strip_prefix("/nodes/")?.split('/').next()?.parse().ok())
    }

    /// Whether it is a property of one of these extensions of the whole file.
    pub fn is_within(&self, extensions: &[&str]) -> bool {
        let extension = self.pointer().and_then(|pointer| pointer.strip_prefix("/extensions/")?.split('/').next());
        extension.is_some_and(|extension| extensions.contains(&extension))
    }
}

impl Document {
    /// The JSON of a `.gltf` or a `.glb`, and any binary chunk of the latter.
    pub fn parse(bytes: &[u8]) -> Result<(Self, Option<Cow<'_, [u8]>>)> {
        let (text, chunk) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes.into(), None) };
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&text);
        let root = Root::of(&text)?;
        if is_damaged {
            return Err(malformed("its text is not UTF-8; save it as that"));
        }
        check_version(&root.item("asset")?)?;
        check_extensions(&root.item("extensionsRequired")?)?;
        let document = Self {
            accessors: root.list("accessors")?,
            animations: root.list("animations")?,
            buffers: root.list("buffers")?,
            buffer_views: root.list("bufferViews")?,
            extensions: root.item("extensions")?,
            images: root.list("images")?,
            materials: root.list("materials")?,
            meshes: root.list("meshes")?,
            nodes: root.list("nodes")?,
            scene: root.item("scene")?,
            scenes: root.list("scenes")?,
            skins: root.list("skins")?,
            textures: root.list("textures")?,
        };
        Ok((document, chunk))
    }
}

#[allow(clippy::type_complexity)]
fn split_glb(bytes: &[u8]) -> Result<(Cow<'_, [u8]>, Option<Cow<'_, [u8]>>)> {
    let cut_short = |needed| malformed(format_args!("it is cut short: it has {} bytes of {needed}", bytes.len()));
    let (words, _) = bytes.as_chunks();
    let [_, version, length] = words.first_chunk().ok_or_else(|| cut_short(GLB_HEADER_BYTES))?.map(u32::from_le_bytes);
    if version != 2 {
        return Err(unsupported_version(version));
    }
    let length = length as usize;
    let whole = bytes.get(..length).ok_or_else(|| cut_short(length))?;
    if length < GLB_HEADER_BYTES {
        return Err(malformed(format_args!("its header gives it a length of {length} bytes")));
    }
    let glb =
        gltf::Glb::from_slice(whole).map_err(|error| malformed(format_args!("its chunks are broken: {error}")))?;
    Ok((glb.json, glb.bin))
}

fn unsupported_version(version: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Unsupported, format_args!("it is glTF {version}, and only 2.0 is read"))
}

fn check_version(asset: &Value) -> Result<()> {
    match asset["version"].as_str() {
        Some(version) if version.split('.').next() == Some("2") => Ok(()),
        Some(version) => Err(unsupported_version(version)),
        None => Err(malformed("it has no asset.version, and so is not glTF")),
    }
}

fn check_extensions(required: &Value) -> Result<()> {
    let mut required = required.as_array().into_iter().flatten().filter_map(Value::as_str);
    let refused = required.find(|name| !ACCEPTED_EXTENSIONS.iter().any(|start| name.starts_with(start)));
    refused.map_or(Ok(()), |name| Err(unsupported_extension(name)))
}

pub fn unsupported_extension(name: &str) -> Error {
    let advice = if name.ends_with("compression") { "; export it without compression" } else { "" };
    Error::new(ErrorKind::Unsupported, format_args!("it needs the extension {name}, which is not read{advice}"))
}
