//! Compiles every variant of every kernel with AMD's compiler, and checks what comes out. `scripts/check-isa` gives it
//! a device that needs no hardware.

mod driver;
mod instructions;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use driver::Compiled;

/// With all 256 vector registers, a SIMD of RDNA2 holds only two waves of 64, and any further need spills.
const MAX_REGISTERS: u64 = 248;
/// Marks the variants that run EPA, whose polytope is indexed at random and so lies in scratch memory. No other has
/// any.
const EPA_VARIANT: &str = "with_epa=1";
const MAX_EPA_SCRATCH: u64 = 2560;
const MAX_CODE_BYTES: u64 = 256 << 10;

/// Prints each kernel's registers, scratch and code size. Fails on an instruction that could change a bit, or on a
/// budget that is passed.
#[derive(Parser)]
struct Options {
    /// Check only the kernels whose names start with one of these
    kernels: Vec<String>,
    /// Write each variant's assembly into this folder
    #[arg(long, value_name = "FOLDER")]
    listings: Option<PathBuf>,
}

fn faults_of(compiled: &Compiled) -> Vec<String> {
    let most_scratch = if compiled.name.contains(EPA_VARIANT) { MAX_EPA_SCRATCH } else { 0 };
    let budgets = [
        ("registers", compiled.registers, MAX_REGISTERS),
        ("bytes of scratch", compiled.scratch_bytes, most_scratch),
        ("bytes of code", compiled.code_bytes, MAX_CODE_BYTES),
    ];
    let passed = budgets.into_iter().filter(|(_, used, most)| used > most);
    let passed = passed.map(|(what, used, most)| format!("{used} {what}; the budget is {most}"));
    let inexact = instructions::inexact(&compiled.assembly).map(|line| format!("`{line}` could change a bit"));
    passed.chain(inexact.take(5)).map(|fault| format!("{}: {fault}", compiled.name)).collect()
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let is_wanted =
        |name: &str| options.kernels.is_empty() || options.kernels.iter().any(|start| name.starts_with(start));
    let variants = driver::compile(is_wanted)?;
    ensure!(!variants.is_empty(), "no kernel has such a name");

    println!("{:60} registers  scratch     code", "kernel");
    for Compiled { name, registers, scratch_bytes, code_bytes, assembly } in &variants {
        println!("{name:60} {registers:9} {scratch_bytes:8} {code_bytes:8}");
        ensure!(assembly.contains("s_endpgm"), "the driver gave no assembly for {name}");
        if let Some(folder) = &options.listings {
            std::fs::create_dir_all(folder)?;
            std::fs::write(folder.join(format!("{}.s", name.replace(' ', "."))), assembly)?;
        }
    }
    let faults: Vec<String> = variants.iter().flat_map(faults_of).collect();
    faults.iter().for_each(|fault| println!("{fault}"));
    println!("check-isa: {} variants, {} faults", variants.len(), faults.len());
    Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
