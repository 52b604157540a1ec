//! Leaves the records of free slots out of a snapshot that has mostly those, as after a few survivors of a large world.

use super::layouts::{self, BODY_SLOTS, COLLIDER_SLOTS, CONTROLLER_SLOTS, JOINT_SLOTS};
use super::saved::Saved;
use crate::Result;
use crate::common::limits;
use crate::physics::Per;
use crate::state::sections::{Sections, Tag, require};

/// For each sort of slot, the section of the generations, and the one that lists the slots that have records.
const SORTS: [(Per, Tag, Tag); 4] = [
    (Per::Body, BODY_SLOTS[0], Tag(*b"BROW")),
    (Per::Collider, COLLIDER_SLOTS[0], Tag(*b"CROW")),
    (Per::Joint, JOINT_SLOTS[0], Tag(*b"JROW")),
    (Per::Controller, CONTROLLER_SLOTS[0], Tag(*b"DROW")),
];
/// Among fewer slots than this, all have records.
const SPARSE_SLOTS: usize = 256;

pub fn pack(sections: &mut Sections, Saved { scene, contacts, .. }: &Saved) {
    for (per, _, rows_tag) in SORTS {
        let used = scene.slots_in_use(per, contacts);
        // Slot zero is always listed, since an empty section is not written.
        let rows: Vec<u32> =
            (0..).zip(&used).filter(|(slot, used)| **used || *slot == 0).map(|(slot, _)| slot).collect();
        if used.len() < SPARSE_SLOTS || 2 * rows.len() > used.len() {
            continue;
        }
        for (tag, size) in layouts::sections_per(per) {
            let Some(section) = sections.0.get_mut(&tag) else { continue };
            // The fat AABBs may be fewer than the slots.
            section.words.resize(size * used.len(), 0);
            section.words =
                rows.iter().flat_map(|slot| &section.words[*slot as usize * size..][..size]).copied().collect();
        }
        sections.put_words(rows_tag, &rows);
    }
}

/// Gives records of zeros to the slots that were left out. Each has its generation in the bytes, which bounds them.
pub fn unpack(sections: &mut Sections) -> Result<()> {
    for (per, generations, rows_tag) in SORTS {
        let rows: Vec<u32> = sections.get_words(rows_tag)?;
        sections.0.remove(&rows_tag);
        let Some(&last) = rows.last() else { continue };
        let slots = sections.count(generations, 1)?;
        let is_sound = rows.is_sorted_by(|a, b| a < b) && (last as usize) < slots && slots <= limits::SLOTS as usize;
        require(is_sound, &format!("its section {rows_tag} lists the wrong slots"))?;
        for (tag, size) in layouts::sections_per(per) {
            let Some(section) = sections.0.get_mut(&tag) else { continue };
            let is_sound = section.record_words == size && section.words.len() == size * rows.len();
            require(is_sound, &format!("its section {tag} lacks a record for each slot of {rows_tag}"))?;
            let mut words = vec![0; size * slots];
            for (slot, record) in rows.iter().zip(section.words.chunks(size)) {
                words[*slot as usize * size..][..size].copy_from_slice(record);
            }
            section.words = words;
        }
    }
    Ok(())
}
