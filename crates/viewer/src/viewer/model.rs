//! A glTF scene's own meshes on the device. Each is drawn once for all its nodes, which follow the engine's bodies.

use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use vulkan_physics::ash::{Device, vk};
use vulkan_physics::glam::{Affine3A, Mat4, Vec3, Vec4};
use vulkan_physics::gpu_allocator::MemoryLocation;
use vulkan_physics_gltf::{Node, Placed, Primitive};

use crate::renderer::Objects;

/// A texture is thinned to this many texels a side. Those past the total are left out.
const TEXTURE_SIDE: usize = 1024;
const MAX_TEXELS: usize = 1 << 24;

type Quadword = [u32; 4];

struct Draw {
    /// Where its `ModelDraw` starts.
    record: u32,
    indices: Range<u32>,
    instances: u32,
}

pub struct Model {
    pub layout: vk::DescriptorSetLayout,
    pub set: vk::DescriptorSet,
    positions: vk::Buffer,
    indices: vk::Buffer,
    /// Each with the offset of its positions, in bytes.
    draws: Vec<(Draw, u64)>,
}

/// The records that `model.glsl` reads. None starts at zero.
struct Records {
    quadwords: Vec<Quadword>,
    /// The start and the size of each texture, or zeros, by the address of its image.
    textures: HashMap<*const Vec<u8>, Quadword>,
    texels: usize,
}

/// A PNG's width and height, and its texels. Other formats are not read.
fn decode(image: &[u8]) -> Option<([u32; 2], Vec<u32>)> {
    const MAX_BYTES: usize = 1 << 28;
    let mut decoder = png::Decoder::new(Cursor::new(image));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    let mut bytes = vec![0; reader.output_buffer_size().filter(|size| *size <= MAX_BYTES)?];
    let info = reader.next_frame(&mut bytes).ok()?;
    let (width, height, channels) = (info.width as usize, info.height as usize, info.color_type.samples());
    let stride = width.max(height).div_ceil(TEXTURE_SIDE);
    let texel =
        |pixel: &[u8]| u32::from_le_bytes([0, 1, 2, 2].map(|channel| pixel[if channels < 3 { 0 } else { channel }]));
    let rows = bytes.chunks(info.line_size).take(height).step_by(stride);
    let texels = rows.flat_map(|row| row.chunks(channels).step_by(stride).map(texel)).collect();
    Some(([width, height].map(|side| side.div_ceil(stride) as u32), texels))
}

impl Records {
    /// Returns where they start.
    fn add(&mut self, quadwords: impl IntoIterator<Item = Quadword>) -> u32 {
        let start = self.quadwords.len() as u32;
        self.quadwords.extend(quadwords);
        start
    }

    fn texture(&mut self, image: &Arc<Vec<u8>>) -> Quadword {
        if !self.textures.contains_key(&Arc::as_ptr(image)) {
            let decoded = (self.texels < MAX_TEXELS).then(|| decode(image)).flatten();
            let record = decoded.map_or([0; 4], |([width, height], mut texels)| {
                self.texels += texels.len();
                texels.extend([0; 3]);
                [self.add(texels.as_chunks().0.iter().copied()), width, height, 0]
            });
            self.textures.insert(Arc::as_ptr(image), record);
        }
        self.textures[&Arc::as_ptr(image)]
    }

    /// The transform and the body of a node, or of each of its bones.
    fn add_bindings(&mut self, placed: &Placed, node: Node) {
        let binding = |node: Node, inner: Affine3A| {
            let rows =
                Mat4::from(node.transform() * inner).transpose().to_cols_array_2d().map(|row| row.map(f32::to_bits));
            [rows[0], rows[1], rows[2], [node.body().map_or(0, |body| body.slot()); 4]]
        };
        if node.bones().is_empty() {
            self.add(binding(node, Affine3A::IDENTITY));
        }
        for bone in node.bones() {
            self.add(binding(placed.node(bone.node).unwrap_or(node), bone.inverse_bind));
        }
    }

    /// Returns where its `ModelDraw` starts.
    fn add_draw(&mut self, primitive: &Primitive, first_binding: u32, bones: usize) -> u32 {
        let vertex = |index: usize| {
            let normal =
                primitive.normals.get(index).map_or(Vec3::ZERO, |normal| normal.normalize_or_zero()).extend(0.0);
            let colour = primitive.colors.get(index).copied().unwrap_or(Vec4::ONE);
            let [u, v] = primitive.tex_coords.get(index).copied().unwrap_or_default().to_array().map(f32::to_bits);
            let normal = u32::from_le_bytes(normal.to_array().map(|each| (127.0 * each) as i8 as u8));
            [normal, u32::from_le_bytes(colour.to_array().map(|each| (255.0 * each.sqrt()) as u8)), u, v]
        };
        let influence = |pulls: &[(u16, f32); 4]| {
            bytemuck::cast([pulls.map(|(bone, _)| bone), pulls.map(|(_, weight)| (65_535.0 * weight).round() as u16)])
        };
        let first_vertex = self.add((0..primitive.positions.len()).map(vertex));
        let is_skinned = bones > 0 && !primitive.influences.is_empty();
        let first_influence = if is_skinned { self.add(primitive.influences.iter().map(influence)) } else { 0 };
        let texture = primitive.texture.as_ref().map_or([0; 4], |image| self.texture(image));
        let starts = [first_vertex, first_influence, first_binding, bones.max(1) as u32];
        self.add([starts, texture, primitive.base_color.to_array().map(f32::to_bits)])
    }
}

impl Model {
    /// None for a scene with no triangles to draw.
    pub fn new(objects: &mut Objects, placed: &Placed) -> Result<Option<Self>> {
        // By the first node that has the same primitives and as many bones.
        let mut firsts = HashMap::new();
        let mut groups = BTreeMap::<usize, Vec<Node>>::new();
        for node in placed.nodes().filter(|node| !node.primitives().is_empty()) {
            let first = firsts.entry((node.primitives().as_ptr(), node.bones().len())).or_insert(node.index());
            groups.entry(*first).or_default().push(node);
        }
        let mut records = Records { quadwords: vec![[0; 4]], textures: HashMap::new(), texels: 0 };
        let (mut positions, mut indices, mut draws) = (Vec::new(), Vec::new(), Vec::new());
        for nodes in groups.values() {
            let first_binding = records.add([]);
            nodes.iter().for_each(|node| records.add_bindings(placed, *node));
            for primitive in nodes[0].primitives().iter().filter(|primitive| !primitive.triangles.is_empty()) {
                let first_index = indices.len() as u32;
                indices.extend_from_slice(primitive.triangles.as_flattened());
                let record = records.add_draw(primitive, first_binding, nodes[0].bones().len());
                let draw = Draw { record, indices: first_index..indices.len() as u32, instances: nodes.len() as u32 };
                draws.push((draw, size_of_val(&positions[..]) as u64));
                positions.extend(primitive.positions.iter().map(Vec3::to_array));
            }
        }
        if draws.is_empty() {
            return Ok(None);
        }

        let context = &objects.context;
        // SAFETY: the handles are the context's own.
        let limits = unsafe { context.instance.get_physical_device_properties(context.physical_device) }.limits;
        let (bytes, most) = (size_of_val(&records.quadwords[..]), limits.max_storage_buffer_range as usize);
        ensure!(bytes <= most, "drawing the file takes {bytes} bytes, and a buffer holds {most}; try --headless");
        let buffer = objects.host_buffer(&records.quadwords, MemoryLocation::CpuToGpu)?.handle;
        let range = [vk::DescriptorBufferInfo::default().buffer(buffer).range(vk::WHOLE_SIZE)];
        let write = vk::WriteDescriptorSet::default().descriptor_type(vk::DescriptorType::STORAGE_BUFFER);
        // SAFETY: the buffer has the same owner as the set.
        let (layout, set) = unsafe { objects.descriptor_set(write.buffer_info(&range)) }?;
        let positions = objects.host_buffer(&positions, MemoryLocation::CpuToGpu)?.handle;
        let indices = objects.host_buffer(&indices, MemoryLocation::CpuToGpu)?.handle;
        Ok(Some(Self { layout, set, positions, indices, draws }))
    }

    /// `choose` gives the shaders the start of each draw's record. It leaves its own vertices and indices bound.
    ///
    /// # Safety
    /// `commands` is recording, with a pipeline for models and the model's set bound.
    pub unsafe fn draw(&self, device: &Device, commands: vk::CommandBuffer, choose: impl Fn(u32)) {
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_bind_index_buffer(commands, self.indices, 0, vk::IndexType::UINT32);
            for (Draw { record, indices, instances }, offset) in &self.draws {
                choose(*record);
                device.cmd_bind_vertex_buffers(commands, 0, &[self.positions], &[*offset]);
                device.cmd_draw_indexed(commands, indices.len() as u32, *instances, indices.start, 0, 0);
            }
        }
    }
}
