//! Running the journal to its end, and reading the state that it leaves.

use std::time::Instant;

use super::device::{Budget, Extent, ReadRequest};
use super::frames::FrameResult;
use super::host::RunLimits;
use super::{Demand, Engine, Residency};
use crate::physics::{ContactCache, KindTables, Scene};
use crate::vulkan::ResourcePool;
use crate::{Error, Result};

/// The state after the whole journal has run, as far as it was asked for.
pub struct Fetched {
    pub contacts: ContactCache,
    /// If they came from a device. The host has its own.
    copies: Option<(Scene, KindTables)>,
}

impl Fetched {
    /// The records of the other kinds' tables that came from a device, each table's from its start.
    pub fn kinds(&self) -> Option<&KindTables> {
        self.copies.as_ref().map(|(_, kinds)| kinds)
    }
}

impl Engine {
    /// Runs the whole journal and waits. No frame may be in flight. The result has what `read` asks for if
    /// the state is on the device.
    pub fn drain(
        &mut self,
        resources: Option<&mut ResourcePool>,
        demand: &Demand,
        read: ReadRequest,
    ) -> Result<FrameResult> {
        self.send_kind_edits();
        if let Some(resources) = resources
            && let Some(result) = self.drain_on_device(resources, demand, ReadRequest { is_idle: true, ..read })?
        {
            return Ok(result);
        }
        match self.run_on_host(demand.size, RunLimits { max_steps: u32::MAX, completed: None }) {
            Some(refused) => Err(refused.into()),
            None => Ok(FrameResult::default()),
        }
    }

    /// `None` if the state is on the host, or ends up there.
    fn drain_on_device(
        &mut self,
        resources: &mut ResourcePool,
        demand: &Demand,
        read: ReadRequest,
    ) -> Result<Option<FrameResult>> {
        let mut has_retried = false;
        while self.is_on_device() {
            let error = match self.submit(resources, demand, read) {
                Ok(FrameResult { refused: Some(refused), .. }) => refused.into(),
                Ok(result) if self.journal.is_empty() && self.is_on_device() => return Ok(Some(result)),
                Ok(_) => continue,
                Err(Error::DeviceLost { .. }) => return Err(Error::DeviceLost { steps_lost: self.abandon_device() }),
                Err(error) => error,
            };
            if !self.recover_from(&error, demand.size, &mut has_retried) {
                self.journal.drop_steps();
                if let Residency::Device(device) = &mut self.residency {
                    device.start_again(&self.journal);
                }
                return Err(error);
            }
            resources.release_memory();
        }
        Ok(None)
    }

    fn submit(&mut self, resources: &mut ResourcePool, demand: &Demand, read: ReadRequest) -> Result<FrameResult> {
        let mut recorder = resources.recorder();
        let Some(frame) = self.record(&mut recorder, demand, Budget::Blocking, read)? else {
            return Ok(FrameResult::default());
        };
        let start = Instant::now();
        let ran = recorder.finish().and_then(|recorded| resources.run(recorded, &mut self.meters.device));
        let lost = Error::DeviceLost { steps_lost: 0 };
        if let Err(error) = ran.and_then(|()| if self.is_sound(&frame) { Ok(()) } else { Err(lost) }) {
            self.discard(frame);
            return Err(error);
        }
        if let Residency::Device(device) = &mut self.residency {
            device.note_time(&frame.pending, start.elapsed());
        }
        Ok(self.complete(frame))
    }

    pub fn fetch(&mut self, resources: Option<&mut ResourcePool>, demand: &Demand, extent: Extent) -> Result<Fetched> {
        let download = self.drain(resources, demand, ReadRequest::of(extent))?.download;
        let wants_contacts = matches!(extent, Extent::Contacts | Extent::Everything);
        Ok(match (download, &self.residency) {
            (Some(download), _) => {
                let scene = if extent == Extent::Everything { download.tables() } else { Scene::default() };
                Fetched { contacts: download.contacts(), copies: Some((scene, download.tables())) }
            }
            (None, Residency::Host(host)) if wants_contacts => Fetched { contacts: host.cpu.contacts(), copies: None },
            (None, _) => Fetched { contacts: ContactCache::default(), copies: None },
        })
    }

    /// The rest of a state that has just been fetched: whole, if it is on the host or everything was asked for.
    pub fn tables_of<'a>(&'a self, fetched: &'a Fetched) -> (&'a Scene, &'a KindTables) {
        match (&fetched.copies, &self.residency) {
            (Some((scene, kinds)), _) => (scene, kinds),
            (None, Residency::Host(host)) => (&self.mirror.scene, &host.kind_tables),
            (None, Residency::Device(_)) => unreachable!("draining a device brings a download"),
        }
    }
}
