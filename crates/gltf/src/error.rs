//! What stops a load, and what only changes it.

use std::fmt;

/// The result of loading or placing a scene.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a scene was not loaded or placed. Its text names the file, the part of it, and the cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    kind: ErrorKind,
    text: String,
}

/// The sort of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file or one of its buffers is missing, or cannot be read.
    Unreadable,
    /// A buffer lies outside the folder that may be read; see [`Options::folder`](crate::Options::folder).
    Forbidden,
    /// The file is cut short, or breaks the rules of glTF.
    Malformed,
    /// The file needs a version or an extension that is not read, such as a compression.
    Unsupported,
    /// The file describes far more than its bytes could hold, or more than a world can.
    TooLarge,
    /// A value of the file's, of the options or of the placement is outside the engine's limits.
    OutOfRange,
    /// The [progress callback](crate::Options::on_progress) asked to stop.
    Cancelled,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self { kind, text: cause.to_string() }
    }

    /// Names the file, or the part of it, in which the error lies.
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self { text: format!("{place}: {}", self.text), ..self }
    }

    /// What sort of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl std::error::Error for Error {}

pub fn malformed(cause: impl fmt::Display) -> Error {
    Error::new(ErrorKind::Malformed, cause)
}

pub fn out_of_range(cause: impl fmt::Display) -> Error {
    Error::new(ErrorKind::OutOfRange, cause)
}

/// The item of one of the file's lists that an index names.
pub fn pick<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| malformed(format_args!("there is no {what} {index}; the file has {}", list.len())))
}

/// Something that the file asks for, and that the world goes without or only comes near.
#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    pub(crate) node: Option<usize>,
    pub(crate) text: String,
}

impl Warning {
    /// The index of the node that asks for it, unless the whole file does.
    pub fn node(&self) -> Option<usize> {
        self.node
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// A node as messages name it.
pub struct NodeLabel<'a>(pub usize, pub Option<&'a str>);

impl fmt::Display for NodeLabel<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self(index, Some(name)) => write!(formatter, "node {index} {:?}", &name[..name.floor_char_boundary(100)]),
            Self(index, None) => write!(formatter, "node {index}"),
        }
    }
}
