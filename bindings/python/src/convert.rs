//! Arguments from Python, and its ways of waiting and of leaving a block.

use std::{
    ffi::OsString,
    path::PathBuf,
    time::{Duration, Instant},
};

use loader::{Gate, options::Kind};
use pyo3::{
    exceptions::{PyException, PySystemExit, PyTypeError, PyValueError},
    prelude::*,
    types::{PyDict, PyString},
};

/// A file's name that is not UTF-8 reaches Python as text that is not either.
pub type Text<'a, 'py> = &'a Bound<'py, PyString>;

pub fn gate(name: &str) -> PyResult<Gate> {
    let wrong = |_| PyValueError::new_err(format!("{name:?} is not show, completion or hide"));
    name.parse().map_err(wrong)
}

pub fn length(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

pub fn limit(seconds: Option<f64>) -> Duration {
    seconds.map_or(Duration::MAX, length)
}

/// A keyword argument's value, as the text of an option of this kind.
pub fn option_text(kind: Kind, value: &Bound<'_, PyAny>) -> PyResult<OsString> {
    Ok(match kind {
        Kind::Flag => value.is_truthy()?.to_string().into(),
        Kind::Text | Kind::Choice(_) => value.extract::<String>()?.into(),
        Kind::Path => value.extract::<PathBuf>()?.into(),
        Kind::Size => {
            value.extract().map(|(width, height): (u32, u32)| format!("{width}x{height}"))?.into()
        }
        Kind::Seconds(most) => {
            length(value.extract()?).as_secs_f64().min(most.into()).to_string().into()
        }
    })
}

/// Applies each keyword argument by `set`, which gives `None` for a name that it does not know.
pub fn fold_options<T>(
    mut to: T,
    options: Option<&Bound<'_, PyDict>>,
    mut set: impl FnMut(T, &str, &Bound<'_, PyAny>) -> PyResult<Option<T>>,
) -> PyResult<T> {
    for (name, value) in options.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
        let set = set(to, name.extract()?, &value)
            .map_err(|error| PyTypeError::new_err(format!("the option {name}: {error}")))?;
        to = set.ok_or_else(|| PyTypeError::new_err(format!("there is no option {name}")))?;
    }
    Ok(to)
}

/// Blocks in `wait` until it gives something or the time is up. Other threads run, and Ctrl-C works.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    seconds: Option<f64>,
    wait: impl Fn(Duration) -> Option<T> + Sync,
) -> PyResult<Option<T>> {
    const SLICE: Duration = Duration::from_millis(50);
    let start = Instant::now();
    loop {
        let left = limit(seconds).saturating_sub(start.elapsed());
        let result = py.detach(|| wait(left.min(SLICE)));
        if result.is_some() || left <= SLICE {
            return Ok(result);
        }
        py.check_signals()?;
    }
}

/// Ends `loading` as the exception that ended a block calls for. Ctrl-C and `exit(0)` are no failure.
pub fn end_by(loading: &loader::Loading, error: &Bound<'_, PyAny>) -> PyResult<()> {
    let is_bad_exit =
        error.is_instance_of::<PySystemExit>() && error.getattr("code")?.is_truthy()?;
    if is_bad_exit || error.is_instance_of::<PyException>() {
        let reason = format!("{}: {error}", error.get_type().name()?);
        error.py().detach(|| loading.fail(reason));
    } else {
        loading.cancel();
    }
    Ok(())
}
