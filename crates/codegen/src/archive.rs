//! The committed SPIR-V of one folder, which lets a build do without a shader compiler.
//!
//! The file is an lzip stream of little-endian data: the hash of its inputs, and then for each module its
//! path and its words, each after its length in bytes.

use std::fs;
use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::{Modules, Sources};

fn path_of(sources: &Sources) -> PathBuf {
    sources.folders[0].join("spirv.lz")
}

pub fn read(sources: &Sources) -> Result<Modules> {
    unpack(sources).with_context(|| {
        let path = path_of(sources);
        format!(
            "{} cannot be used: run scripts/renew-shaders, or build with --features compile-shaders",
            path.display()
        )
    })
}

fn unpack(sources: &Sources) -> Result<Modules> {
    let mut bytes = Vec::new();
    lzma_rust2::LzipReader::new(&fs::read(path_of(sources))?[..]).read_to_end(&mut bytes)?;
    let mut rest = &bytes[..];
    ensure!(take_word(&mut rest)? == sources.hash(), "it is stale: the shaders have changed since it was made");
    let mut modules = Modules::new();
    while !rest.is_empty() {
        let path = str::from_utf8(take_sized(&mut rest)?)?;
        let (words, _) = take_sized(&mut rest)?.as_chunks();
        modules.insert(path.into(), words.iter().map(|word| u32::from_le_bytes(*word)).collect());
    }
    Ok(modules)
}

fn take_word(rest: &mut &[u8]) -> Result<u32> {
    Ok(u32::from_le_bytes(rest.split_off(..4).context("it is cut short")?.try_into()?))
}

fn take_sized<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8]> {
    let length = take_word(rest)? as usize;
    rest.split_off(..length).context("it is cut short")
}

#[cfg(feature = "compile-shaders")]
pub fn write(sources: &Sources, modules: &Modules) -> Result<()> {
    use std::io::Write;

    let mut writer = lzma_rust2::LzipWriter::new(Vec::new(), lzma_rust2::LzipOptions::with_preset(6));
    writer.write_all(&sources.hash().to_le_bytes())?;
    for (path, words) in modules {
        let spirv: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        for part in [path.as_bytes(), &spirv] {
            writer.write_all(&(part.len() as u32).to_le_bytes())?;
            writer.write_all(part)?;
        }
    }
    Ok(fs::write(path_of(sources), writer.finish()?)?)
}
