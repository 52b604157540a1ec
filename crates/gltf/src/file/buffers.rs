//! A file's buffers and images, wherever they lie.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use data_url::DataUrl;
use percent_encoding::percent_decode_str;

use super::document::Document;
use crate::error::{Error, ErrorKind, Result, malformed, pick};

/// All that a `.glb` can hold.
const MAX_FILE_BYTES: u64 = u32::MAX as u64;
const MAX_PATH_BYTES: usize = 4096;

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Unreadable, format_args!("it cannot be read: {cause}"))
}

/// Reads a plain file. A pipe or a device might never end.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(unreadable)?;
    let length = metadata.len();
    if !metadata.is_file() {
        return Err(unreadable("it is not a file"));
    } else if length > MAX_FILE_BYTES {
        let cause = format_args!("it has {length} bytes; the limit is {MAX_FILE_BYTES}");
        return Err(Error::new(ErrorKind::TooLarge, cause));
    }
    let read = || -> io::Result<_> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length as usize)?;
        File::open(path)?.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(unreadable)
}

/// Where a file's paths start, and how far they may lead.
pub struct Folder {
    pub base: PathBuf,
    pub root: PathBuf,
}

impl Folder {
    /// The file that a relative URI names, with every link followed.
    fn resolve(&self, uri: &str) -> Result<PathBuf> {
        let forbidden = || {
            let cause = format_args!(
                "it lies outside {}, where buffers must be unless Options::folder allows more",
                self.root.display()
            );
            Error::new(ErrorKind::Forbidden, cause)
        };
        if uri.len() > MAX_PATH_BYTES {
            return Err(malformed(format_args!("its path has {} bytes; the limit is {MAX_PATH_BYTES}", uri.len())));
        }
        // Some exporters on Windows write its separator.
        let relative = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        if relative.starts_with('/') || uri.split('/').next().is_some_and(|first| first.contains(':')) {
            return Err(Error::new(ErrorKind::Forbidden, "it is not a relative path; export the file again"));
        }
        let root = self.root.canonicalize().map_err(|error| unreadable(error).within(self.root.display()))?;
        let path = self.base.join(relative);
        // Whether something outside exists is not told either.
        let nearest = path.ancestors().find_map(|each| each.canonicalize().ok());
        if !nearest.is_some_and(|nearest| nearest.starts_with(&root)) {
            return Err(forbidden());
        }
        path.canonicalize().map_err(unreadable)
    }
}

enum Bytes<'a> {
    Chunk(Cow<'a, [u8]>),
    Shared(Arc<Vec<u8>>),
}

/// Reads what URIs name, each file once.
struct Sources {
    folder: Option<Folder>,
    files: HashMap<PathBuf, Arc<Vec<u8>>>,
}

impl Sources {
    fn read(&mut self, uri: &str) -> Result<Arc<Vec<u8>>> {
        if let Ok(embedded) = DataUrl::process(uri) {
            let (bytes, _) = embedded.decode_to_vec().map_err(|error| malformed(format_args!("its data: {error}")))?;
            return Ok(Arc::new(bytes));
        }
        let mut read = || {
            let no_folder = || Error::new(ErrorKind::Forbidden, "a scene from bytes needs `Options::folder` for it");
            let path = self.folder.as_ref().ok_or_else(no_folder)?.resolve(uri)?;
            if !self.files.contains_key(&path) {
                self.files.insert(path.clone(), Arc::new(read_file(&path)?));
            }
            Ok(self.files[&path].clone())
        };
        read().map_err(|error: Error| error.within(format_args!("{uri:.200}")))
    }
}

pub struct Buffers<'a> {
    pub document: &'a Document,
    contents: Vec<Bytes<'a>>,
    sources: Sources,
}

impl<'a> Buffers<'a> {
    /// Reads all buffers. `chunk` is the binary one of a `.glb`.
    pub fn read(document: &'a Document, mut chunk: Option<Cow<'a, [u8]>>, folder: Option<Folder>) -> Result<Self> {
        let mut buffers = Self { document, contents: Vec::new(), sources: Sources { folder, files: HashMap::new() } };
        for (index, buffer) in document.buffers.iter().enumerate() {
            let in_buffer = |error: Error| error.within(format_args!("buffer {index}"));
            let contents = match &buffer.uri {
                Some(uri) => buffers.sources.read(uri).map(Bytes::Shared),
                None => chunk.take().map(Bytes::Chunk).ok_or_else(|| malformed("it has no uri and no binary chunk")),
            };
            buffers.contents.push(contents.map_err(in_buffer)?);
            let (found, wanted) = (buffers.buffer(index)?.len(), buffer.byte_length.0);
            if (found as u64) < wanted {
                let name = buffer.uri.as_deref().filter(|uri| !uri.starts_with("data:")).unwrap_or("it");
                return Err(in_buffer(malformed(format_args!(
                    "{name} is cut short: it has {found} bytes of {wanted}"
                ))));
            }
        }
        Ok(buffers)
    }

    /// The size of the files that have been read beside the scene's own.
    pub fn external_bytes(&self) -> usize {
        self.sources.files.values().map(|bytes| bytes.len()).sum()
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        Ok(match pick(&self.contents, index, "buffer")? {
            Bytes::Chunk(bytes) => bytes,
            Bytes::Shared(bytes) => bytes,
        })
    }

    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = pick(&self.document.buffer_views, index, "buffer view")?;
        let bytes = self.buffer(view.buffer.value());
        let part = bytes.and_then(|bytes| span(bytes, view.byte_offset.map_or(0, |at| at.0), view.byte_length.0));
        part.map_err(|error| error.within(format_args!("buffer view {index}")))
    }

    /// An image as it is stored, unless it is missing.
    pub fn image(&mut self, index: usize) -> Option<Arc<Vec<u8>>> {
        let image = self.document.images.get(index)?;
        match &image.uri {
            Some(uri) => self.sources.read(uri).ok(),
            None => Some(Arc::new(self.view(image.buffer_view?.value()).ok()?.to_vec())),
        }
    }
}

/// The part of some bytes that has this start and length.
pub fn span(bytes: &[u8], start: u64, length: u64) -> Result<&[u8]> {
    let end = start.saturating_add(length);
    if end > bytes.len() as u64 {
        return Err(malformed(format_args!("it needs {length} bytes from byte {start} of only {}", bytes.len())));
    }
    Ok(&bytes[start as usize..end as usize])
}
