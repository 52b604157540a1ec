//! Values as runs of words, for the edits that snapshots hold.

use glam::{Quat, Vec3};

use super::joint::Spring;
use crate::physics::LockedAxes;
use crate::{Axes, BodyId, BodyKind, CharacterId, ColliderId, Combine, JointId, VehicleId};

pub trait Words: Sized {
    fn put(self, words: &mut Vec<u32>);
    /// Takes a value from the front. `None` if the words run out, or are no such value.
    fn take(words: &mut &[u32]) -> Option<Self>;
}

impl Words for u32 {
    fn put(self, words: &mut Vec<u32>) {
        words.push(self);
    }

    fn take(words: &mut &[u32]) -> Option<Self> {
        words.split_off_first().copied()
    }
}

impl<T: Words + Copy + Default, const N: usize> Words for [T; N] {
    fn put(self, words: &mut Vec<u32>) {
        self.into_iter().for_each(|part| part.put(words));
    }

    fn take(words: &mut &[u32]) -> Option<Self> {
        let mut parts = [T::default(); N];
        for part in &mut parts {
            *part = T::take(words)?;
        }
        Some(parts)
    }
}

impl<T: Words> Words for Option<T> {
    fn put(self, words: &mut Vec<u32>) {
        self.is_some().put(words);
        self.into_iter().for_each(|value| value.put(words));
    }

    fn take(words: &mut &[u32]) -> Option<Self> {
        if bool::take(words)? { T::take(words).map(Some) } else { Some(None) }
    }
}

/// Saves each type as another, through a conversion each way.
macro_rules! saved_as {
    ($($type:ty => $saved:ty: $to:expr, $from:expr;)+) => {$(
        impl Words for $type {
            fn put(self, words: &mut Vec<u32>) {
                let to: fn(Self) -> $saved = $to;
                to(self).put(words);
            }

            fn take(words: &mut &[u32]) -> Option<Self> {
                <$saved>::take(words).and_then($from)
            }
        }
    )+};
}

const KINDS: [BodyKind; 3] = [BodyKind::Fixed, BodyKind::Kinematic, BodyKind::Dynamic];

saved_as! {
    f32 => u32: f32::to_bits, |bits| Some(f32::from_bits(bits));
    u16 => u32: u32::from, |word| u16::try_from(word).ok();
    bool => u32: u32::from, |word| (word < 2).then_some(word == 1);
    u64 => [u32; 2]: |all| [all as u32, (all >> 32) as u32], |[low, high]| Some(u64::from(high) << 32 | u64::from(low));
    Vec3 => [f32; 3]: Vec3::into, |parts| Some(parts.into());
    Quat => [f32; 4]: Quat::into, |parts| Some(Quat::from_array(parts));
    Spring => [f32; 3]: |spring| [spring.stiffness, spring.damping, spring.is_per_mass.into()], |[stiffness, damping, is_per_mass]| Some(Spring { stiffness, damping, is_per_mass: is_per_mass != 0.0 });
    Axes => u32: |axes| axes.0, |word| LockedAxes::try_from_word(word).map(|_| Axes(word));
    Combine => u32: |rule| rule as u32, Combine::from_word;
    BodyKind => u32: |kind| kind.body_type().word(), |word| KINDS.into_iter().find(|kind| kind.body_type().word() == word);
    BodyId => u64: BodyId::to_bits, |bits| Some(BodyId::from_bits(bits));
    ColliderId => u64: ColliderId::to_bits, |bits| Some(ColliderId::from_bits(bits));
    JointId => u64: JointId::to_bits, |bits| Some(JointId::from_bits(bits));
    CharacterId => u64: CharacterId::to_bits, |bits| Some(CharacterId::from_bits(bits));
    VehicleId => u64: VehicleId::to_bits, |bits| Some(VehicleId::from_bits(bits));
}

/// Declares an enum that is saved as its variant's number, and then that one's fields.
macro_rules! saved_enum {
    ($name:ident { $($number:literal => $variant:ident $(($($field:ident: $type:ty),+))?,)+ }) => {
        #[derive(Clone, Copy, Debug)]
        pub enum $name {
            $($variant $(($($type),+))?,)+
        }

        impl $crate::rigid::words::Words for $name {
            fn put(self, words: &mut Vec<u32>) {
                match self {
                    $(Self::$variant $(($($field),+))? => {
                        words.push($number);
                        $($($field.put(words);)+)?
                    })+
                }
            }

            fn take(words: &mut &[u32]) -> Option<Self> {
                match u32::take(words)? {
                    $($number => Some(Self::$variant $(($(<$type as $crate::rigid::words::Words>::take(words)?),+))?),)+
                    _ => None,
                }
            }
        }
    };
}
pub(super) use saved_enum;
