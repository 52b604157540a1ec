//! Values for some of the bodies.

/// A map from slots, with no hashing. Clearing it costs nothing for the slots that it does not hold.
pub struct SlotMap<T> {
    /// By slot, where its entry is, if that entry is for this slot.
    places: Vec<u32>,
    entries: Vec<(u32, T)>,
}

impl<T> Default for SlotMap<T> {
    fn default() -> Self {
        Self { places: Vec::new(), entries: Vec::new() }
    }
}

impl<T> SlotMap<T> {
    fn place_of(&self, slot: u32) -> Option<usize> {
        let place = *self.places.get(slot as usize)? as usize;
        self.entries.get(place).is_some_and(|(own, _)| *own == slot).then_some(place)
    }

    pub fn get(&self, slot: u32) -> Option<&T> {
        self.place_of(slot).map(|place| &self.entries[place].1)
    }

    pub fn insert(&mut self, slot: u32, value: T) {
        if let Some(place) = self.place_of(slot) {
            self.entries[place].1 = value;
            return;
        }
        self.places.resize(self.places.len().max(slot as usize + 1), 0);
        self.places[slot as usize] = self.entries.len() as u32;
        self.entries.push((slot, value));
    }

    pub fn remove(&mut self, slot: u32) {
        let Some(place) = self.place_of(slot) else { return };
        self.entries.swap_remove(place);
        if let Some((moved, _)) = self.entries.get(place) {
            self.places[*moved as usize] = place as u32;
        }
    }

    pub fn retain(&mut self, keeps: impl Fn(&T) -> bool) {
        self.entries.retain(|(_, value)| keeps(value));
        (0..).zip(&self.entries).for_each(|(place, (slot, _))| self.places[*slot as usize] = place);
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }

    /// In no order.
    pub fn iter(&self) -> impl Iterator<Item = &(u32, T)> {
        self.entries.iter()
    }

    pub fn shrink_to_fit(&mut self) {
        self.places.truncate(self.entries.iter().map(|(slot, _)| *slot as usize + 1).max().unwrap_or(0));
        self.places.shrink_to_fit();
        self.entries.shrink_to_fit();
    }
}
