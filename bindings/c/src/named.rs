//! Options by name. The structs of options are frozen, so that a compiled game keeps working.

use std::ffi::{OsString, c_char};

use loader::Error;

use crate::convert::{list, path, text};

/// An option by name, with its value as text: `{"no_learning", "true"}`. One that is unknown or wrong
/// is named on standard error, and left out.
#[repr(C)]
pub struct SplashOption {
    pub name: *const c_char,
    pub value: *const c_char,
}

/// `named` is null or has `count` items, whose texts are null or valid.
pub unsafe fn apply<T: Clone>(
    to: T,
    named: *const SplashOption,
    count: usize,
    set: impl Fn(T, &str, OsString) -> Result<T, Error>,
) -> T {
    // SAFETY: the caller has promised that.
    unsafe {
        list(named, count).iter().fold(to, |to, option| {
            let (name, value) =
                (text(option.name).unwrap_or_default(), path(option.value).unwrap_or_default());
            set(to.clone(), &name, value).inspect_err(Error::warn).unwrap_or(to)
        })
    }
}
