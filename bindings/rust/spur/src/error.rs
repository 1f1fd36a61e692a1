use std::ffi::c_int;
use std::{fmt, io};

use crate::{sys, values::text_of};

/// A failure, with Slurm's code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// An `ESLURM_*` constant of [`sys`], or an `errno` value.
    pub code: u32,
    /// What went wrong, more exactly. It may quote a user's input.
    pub text: String,
}

/// What every call returns.
pub type Result<T> = std::result::Result<T, Error>;

/// The same on every architecture that Linux has.
const EINVAL: u32 = 22;

impl Error {
    /// This thread's latest failure in the library.
    pub(crate) fn last() -> Self {
        // SAFETY: the text is a string that lasts until this thread's next failure.
        let (code, text) = unsafe {
            let error = sys::spur_last_error();
            (error.code, text_of(error.text))
        };
        Self { code: code as u32, text: text.unwrap_or_default() }
    }

    pub(crate) fn invalid(text: impl Into<String>) -> Self {
        Self { code: EINVAL, text: text.into() }
    }

    /// The kind of an `errno` value, such as `TimedOut`. Slurm's own codes have no known kind.
    pub fn kind(&self) -> io::ErrorKind {
        io::Error::from_raw_os_error(self.code as i32).kind()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl std::error::Error for Error {}

pub(crate) fn check(status: c_int) -> Result<()> {
    if status == 0 { Ok(()) } else { Err(Error::last()) }
}
