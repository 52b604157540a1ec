//! Running the journal to its end, and starting again when the state is replaced.

use super::{Engine, Landing, Population};
use crate::gpu::{Fetch, Workshop};
use crate::state::{Clock, Particles, Row, State};

use crate::{Error, Result};

impl Engine {
    /// Runs the whole journal and waits. No frame may be in flight. The result has what `fetch` asks for
    /// if the state is on the device.
    pub fn drain(&mut self, workshop: Option<&mut Workshop>, population: Population, fetch: Fetch) -> Result<Landing> {
        self.send_particle_edits();
        let mut has_retried = false;
        if let Some(workshop) = workshop {
            while self.is_on_device() {
                match self.submit(workshop, population, Fetch { idle: true, ..fetch }) {
                    Ok(Landing { refused: Some(error), .. }) => {
                        self.journal.drop_steps();
                        return Err(error.into());
                    }
                    Ok(landing) if self.journal.is_empty() && self.is_on_device() => return Ok(landing),
                    Ok(_) => {}
                    Err(Error::DeviceLost { .. }) => {
                        return Err(Error::DeviceLost { steps_lost: self.abandon_device() });
                    }
                    Err(error) if self.recovers_from(&error, population.load, &mut has_retried) => {
                        workshop.release_memory()
                    }
                    Err(error) => {
                        self.journal.drop_steps();
                        return Err(error);
                    }
                }
            }
        }
        self.run_on_host(population.load, u32::MAX, None).map_or(Ok(Landing::default()), |error| Err(error.into()))
    }

    fn submit(&mut self, workshop: &mut Workshop, population: Population, fetch: Fetch) -> Result<Landing> {
        let mut recorder = workshop.recorder();
        let Some(flight) = self.record(&mut recorder, population, u32::MAX, fetch)? else {
            return Ok(Landing::default());
        };
        match recorder.finish().and_then(|recorded| workshop.run(recorded, &mut self.profile)) {
            Ok(()) => Ok(self.complete(flight)),
            Err(error) => {
                self.discard(flight);
                Err(error)
            }
        }
    }

    /// Replaces the state. `described` is its particles' tables with none alive.
    pub fn restart(&mut self, state: State, described: Particles, clock: Clock, geometry: Vec<Row>) {
        self.journal.restart(clock, geometry);
        (self.particle_edits, self.described) = (None, described);
        self.forces.clear();
        self.read_apart.clear();
        *self.survey() = Default::default();
        self.come_home(state);
    }
}
