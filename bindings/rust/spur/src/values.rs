//! Values on their way to and from C.

use std::ffi::{CStr, CString, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::time::{Duration, SystemTime};
use std::{ptr, slice};

use crate::{Error, Result, sys};

/// Keeps the strings that a C struct points to. The library only reads them.
#[derive(Default)]
pub(crate) struct Strings {
    texts: Vec<CString>,
    lists: Vec<Vec<*mut c_char>>,
}

impl Strings {
    pub(crate) fn one(&mut self, text: impl AsRef<OsStr>) -> Result<*mut c_char> {
        let text = CString::new(text.as_ref().as_bytes())
            .map_err(|_| Error::invalid("a string has a NUL byte"))?;
        self.texts.push(text);
        Ok(self.texts[self.texts.len() - 1].as_ptr().cast_mut())
    }

    pub(crate) fn optional(&mut self, text: &Option<impl AsRef<OsStr>>) -> Result<*mut c_char> {
        text.as_ref().map_or(Ok(ptr::null_mut()), |text| self.one(text))
    }

    pub(crate) fn list(&mut self, texts: &[impl AsRef<OsStr>]) -> Result<(*mut *mut c_char, u32)> {
        let mut list = texts.iter().map(|text| self.one(text)).collect::<Result<Vec<_>>>()?;
        let items = list.as_mut_ptr();
        self.lists.push(list);
        Ok((items, count_of(texts)?))
    }
}

pub(crate) fn count_of<T>(items: &[T]) -> Result<u32> {
    u32::try_from(items.len()).map_err(|_| Error::invalid("a list is too long"))
}

/// The numbers from the limit up have special meanings in C, such as "not set".
pub(crate) fn below<T: PartialOrd>(name: &str, number: T, limit: T) -> Result<T> {
    if number < limit { Ok(number) } else { Err(Error::invalid(format!("{name} is too large"))) }
}

pub(crate) fn minutes_of(limit: Duration) -> Result<u32> {
    match limit.as_nanos().div_ceil(60_000_000_000) {
        0 => Err(Error::invalid("a time limit cannot be zero")),
        minutes => Ok(below("the time limit", minutes, sys::MAX_VAL.into())? as u32),
    }
}

pub(crate) fn job_description() -> sys::job_desc_msg_t {
    let mut description = sys::job_desc_msg_t::default();
    // SAFETY: it only writes to the struct.
    unsafe { sys::slurm_init_job_desc_msg(&mut description) };
    description
}

/// Bytes that are not UTF-8 become U+FFFD, and "" is `None`.
///
/// # Safety
/// `text` is NULL or a C string.
pub(crate) unsafe fn text_of(text: *const c_char) -> Option<String> {
    // SAFETY: as the caller has promised.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })?;
    (!text.is_empty()).then(|| text.to_string_lossy().into_owned())
}

/// # Safety
/// Unless `count` is 0, `items` points to that many, which outlive the result.
pub(crate) unsafe fn slice_of<'a, T>(items: *const T, count: u32) -> &'a [T] {
    match count {
        0 => &[],
        // SAFETY: as the caller has promised.
        _ => unsafe { slice::from_raw_parts(items, count as usize) },
    }
}

pub(crate) fn time_of(seconds: sys::time_t) -> Option<SystemTime> {
    let seconds = u64::try_from(seconds).ok().filter(|&seconds| seconds > 0)?;
    SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds))
}

pub(crate) fn node_state_of(state: u32) -> String {
    // SAFETY: the result is NULL or a string, which is the caller's to free.
    unsafe {
        let mut words = sys::slurm_node_state_string_complete(state);
        let text = text_of(words);
        sys::slurm_xfree((&raw mut words).cast());
        text.unwrap_or_default()
    }
}
