//! Cutting a soft body's elements into patches, and colouring each.
//!
//! A layer's patches are grown outward from seeds, and claim nodes as they go. The elements that lie between them are
//! left for the next layer: seams, and then the knots where seams were cut.

use super::Lists;
use super::elements::Element;
use crate::physics::{KindTables, NONE, PATCH_MEMBERS, SoftElement, SoftPatch, SoftRun, Span};

/// A patch that has run out of neighbours takes another seed while it has no more members than this.
const MEMBERS_FOR_SEED: usize = 3 * PATCH_MEMBERS as usize / 4;

#[derive(Default)]
struct Patch {
    members: Vec<u32>,
    elements: Vec<u32>,
}

struct Layer<'a> {
    elements: &'a [Element],
    at_node: Lists<u32>,
    is_taken: &'a mut [bool],
    /// By node, the number of the patch that has claimed it, and its place among that patch's members.
    claims: Vec<[u32; 2]>,
}

/// Writes the patches, members, runs and elements, and returns the number of layers.
pub fn write(elements: &[Element], tables: &mut KindTables) -> u32 {
    let nodes = tables.soft_nodes.len();
    let mut left: Vec<u32> = (0..elements.len() as u32).collect();
    // Seeds go by place, whatever their types.
    left.sort_by_key(|element| elements[*element as usize].nodes[0]);
    let mut is_taken = vec![false; elements.len()];
    let mut colours = vec![0; PATCH_MEMBERS as usize];
    let mut layers = 0;
    while !left.is_empty() {
        let named = left.iter().flat_map(|element| elements[*element as usize].nodes.map(|node| (node, *element)));
        let at_node = Lists::new(nodes, named);
        let mut layer = Layer { elements, at_node, is_taken: &mut is_taken, claims: vec![[NONE; 2]; nodes] };
        let mut seeds = left.iter().copied();
        while let Some(patch) = layer.grow(tables.soft_patches.len() as u32, &mut seeds) {
            let runs = layer.write_runs(patch.elements, &mut colours, tables);
            let members = Span::append(&mut tables.soft_members, patch.members);
            tables.soft_patches.push(SoftPatch { owner: 0, layer: layers, members, runs });
        }
        left.retain(|element| !is_taken[*element as usize]);
        layers += 1;
    }
    layers
}

impl Layer<'_> {
    fn grow(&mut self, number: u32, seeds: &mut impl Iterator<Item = u32>) -> Option<Patch> {
        let mut patch = Patch::default();
        let mut visited = 0;
        while patch.members.len() <= MEMBERS_FOR_SEED
            && let Some(seed) = seeds.next()
        {
            self.offer(&mut patch, number, seed);
            while let Some(&node) = patch.members.get(visited) {
                visited += 1;
                self.at_node
                    .span(node)
                    .range()
                    .for_each(|entry| self.offer(&mut patch, number, self.at_node.items[entry]));
            }
        }
        (!patch.elements.is_empty()).then_some(patch)
    }

    /// Takes an element into a patch, if its nodes are that patch's or can be.
    fn offer(&mut self, patch: &mut Patch, number: u32, element: u32) {
        if self.is_taken[element as usize] {
            return;
        }
        let nodes = self.elements[element as usize].nodes;
        let claimants = nodes.map(|node| self.claims[node as usize][0]);
        let new = claimants.iter().filter(|claimant| **claimant == NONE).count();
        if patch.members.len() + new > PATCH_MEMBERS as usize
            || claimants.iter().any(|each| ![NONE, number].contains(each))
        {
            return;
        }
        for node in nodes {
            if self.claims[node as usize][0] == NONE {
                self.claims[node as usize] = [number, patch.members.len() as u32];
                patch.members.push(node);
            }
        }
        self.is_taken[element as usize] = true;
        patch.elements.push(element);
    }

    /// Gives each element the lowest colour that its nodes lack, 64 colours at a time. `colours` is scratch.
    fn write_runs(&self, mut own: Vec<u32>, colours: &mut [u64], tables: &mut KindTables) -> Span {
        let first = tables.soft_runs.len() as u32;
        own.sort_by_key(|element| self.elements[*element as usize].kind);
        for of_kind in own.chunk_by(|a, b| self.elements[*a as usize].kind == self.elements[*b as usize].kind) {
            let kind = self.elements[of_kind[0] as usize].kind.word();
            let mut left = of_kind.to_vec();
            while !left.is_empty() {
                colours.fill(0);
                let mut runs: [Vec<SoftElement>; u64::BITS as usize] = std::array::from_fn(|_| Vec::new());
                left.retain(|element| {
                    let Element { nodes, size, rest, .. } = self.elements[*element as usize];
                    let members @ [a, b, c, d] = nodes.map(|node| self.claims[node as usize][1]);
                    let colour =
                        members.iter().fold(0, |used, member| used | colours[*member as usize]).trailing_ones();
                    let Some(run) = runs.get_mut(colour as usize) else { return true };
                    members.iter().for_each(|member| colours[*member as usize] |= 1 << colour);
                    run.push(SoftElement { members: [a | b << 16, c | d << 16], size, rest });
                    false
                });
                for run in runs.into_iter().filter(|run| !run.is_empty()) {
                    tables.soft_runs.push(SoftRun { elements: Span::append(&mut tables.soft_elements, run), kind });
                }
            }
        }
        Span { first, count: tables.soft_runs.len() as u32 - first }
    }
}
