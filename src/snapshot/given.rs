//! The lists of what few bodies and colliders were given.

use bytemuck::must_cast;
use glam::{Quat, Vec3};

use super::layouts::{GIVEN_CENTERS, GIVEN_INERTIAS, HULL_PLACEMENTS};
use crate::Result;
use crate::common::limits;
use crate::rigid::{GivenSpread, HullPlacement, Registry};
use crate::state::sections::{Sections, are_within, present, require};

pub fn write(sections: &mut Sections, registry: &Registry) {
    let (mut centers, mut inertias, mut placements) = (Vec::new(), Vec::new(), Vec::new());
    for (slot, GivenSpread { center, inertia }) in (0u32..).zip(registry.spreads.iter()) {
        centers.extend(center.map(|center| listed::<4>(slot, &[&center.to_array()])));
        inertias.extend(inertia.map(|(moments, frame)| listed::<8>(slot, &[&moments.to_array(), &frame.to_array()])));
    }
    for (slot, placement) in (0u32..).zip(registry.placements.iter()) {
        placements.extend(placement.map(|each| listed::<7>(slot, &[&each.offset.to_array(), &each.center.to_array()])));
    }
    sections.put_words(GIVEN_CENTERS, &centers);
    sections.put_words(GIVEN_INERTIAS, &inertias);
    sections.put_words(HULL_PLACEMENTS, &placements);
}

fn listed<const WORDS: usize>(slot: u32, parts: &[&[f32]]) -> [u32; WORDS] {
    let mut words = [slot; WORDS];
    words[1..].iter_mut().zip(parts.iter().copied().flatten()).for_each(|(word, part)| *word = part.to_bits());
    words
}

pub fn read(sections: &Sections, registry: &mut Registry) -> Result<()> {
    let mut give = |slot: u32, change: &dyn Fn(GivenSpread) -> GivenSpread| -> Result<()> {
        let spread = registry
            .bodies
            .occupant(slot)
            .and_then(|_| change(registry.spreads.get_or_default(slot as usize)).checked().ok());
        registry.spreads.set_sparse(slot as usize, present(spread, "a body's centre of mass or inertia is not valid")?);
        Ok(())
    };
    for [slot, center @ ..] in sections.get_words::<[u32; 4]>(GIVEN_CENTERS)? {
        give(slot, &|spread| GivenSpread { center: Some(Vec3::from_array(must_cast(center))), ..spread })?;
    }
    for [slot, floats @ ..] in sections.get_words::<[u32; 8]>(GIVEN_INERTIAS)? {
        let floats: [f32; 7] = must_cast(floats);
        let inertia = Some((Vec3::from_slice(&floats), Quat::from_slice(&floats[3..])));
        give(slot, &|spread| GivenSpread { inertia, ..spread })?;
    }
    for [slot, floats @ ..] in sections.get_words::<[u32; 7]>(HULL_PLACEMENTS)? {
        let floats: [f32; 6] = must_cast(floats);
        let is_sound = registry.colliders.occupant(slot).is_some() && are_within(&floats, 2.0 * limits::OFFSET);
        require(is_sound, "a hull's offset is not valid")?;
        let placement = HullPlacement { offset: Vec3::from_slice(&floats), center: Vec3::from_slice(&floats[3..]) };
        registry.placements.set_sparse(slot as usize, Some(placement));
    }
    Ok(())
}
