//! The examples' flag `--gpu`.

use anyhow::{Context, Result};
use vulkan_physics::{GpuConfig, GpuInfo, GpuPhysics};

#[derive(clap::Args)]
pub struct GpuFlag {
    /// The device to use, by its number or a part of its name; `list` shows them [default: the best]
    #[arg(long, value_name = "DEVICE")]
    gpu: Option<String>,
}

impl GpuFlag {
    /// The device that was asked for, if any was. Asking for the list prints it, and ends the program.
    pub fn chosen(&self) -> Result<Option<GpuInfo>> {
        let Some(wanted) = self.gpu.as_deref().map(str::to_lowercase) else { return Ok(None) };
        let offered = GpuPhysics::list()?;
        let list: String = offered.iter().enumerate().map(|(number, info)| format!("\n{number}: {info}")).collect();
        if wanted == "list" {
            println!("{}", list.trim_start());
            std::process::exit(0);
        }
        let by_number = wanted.parse().ok().and_then(|number: usize| offered.get(number));
        // A small number is no part of a name: 4090 is, but 1 should not choose an H100.
        let by_name = || offered.iter().find(|info| wanted.len() > 1 && info.name.to_lowercase().contains(&wanted));
        by_number
            .or_else(by_name)
            .cloned()
            .map(Some)
            .with_context(|| format!("no device is {wanted:?}; there are:{list}"))
    }

    /// A headless device on the one that was asked for, or else on the best.
    pub fn open(&self, config: GpuConfig) -> Result<GpuPhysics> {
        Ok(match self.chosen()? {
            Some(info) => GpuPhysics::headless_on(&info, config)?,
            None => GpuPhysics::headless(config)?,
        })
    }
}
