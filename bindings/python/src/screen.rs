//! Getting a screen, handing over to a window, and letting it go.

use std::{
    ffi::OsString,
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

use loader::{
    Begin, Builder, Cover,
    options::{Declaration, Kind},
};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyDict};

use crate::{
    convert::{end_by, fold_options, gate, length, limit, option_text},
    loading::Loading,
};

/// A loading screen, or the lack of one. `splash.start` makes it.
#[pyclass(module = "splash", frozen)]
pub struct Splash {
    splash: loader::Splash,
    /// The latest transition. It stays, since Python would drop one that is given no name.
    current: Mutex<Option<loader::Loading>>,
}

fn set_option(builder: Builder, name: &str, value: &Bound<'_, PyAny>) -> PyResult<Option<Builder>> {
    let path = || value.extract::<PathBuf>();
    Ok(Some(match name {
        "binary" => builder.binary(path()?),
        "socket" => builder.socket(path()?),
        "connect_only" => builder.connect_only(length(value.extract()?)),
        "enabled" => builder.enabled(value.is_truthy()?),
        "args" => value.extract::<Vec<OsString>>()?.into_iter().fold(builder, Builder::arg),
        _ => {
            let Some(option) = Declaration::find_for_screen(name) else { return Ok(None) };
            let set = builder.clone().option(name, option_text(option.kind, value)?);
            // A value that is out of range must not stop the program.
            set.inspect_err(loader::Error::warn).unwrap_or(builder)
        }
    }))
}

#[pymethods]
impl Splash {
    #[new]
    #[pyo3(signature = (**options))]
    fn new(options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let builder = fold_options(loader::Splash::builder(), options, set_option)?;
        Ok(Self { splash: builder.start(), current: Mutex::default() })
    }

    /// Starts a transition that this process drives.
    #[pyo3(signature = (**options))]
    fn begin(&self, options: Option<&Bound<'_, PyDict>>) -> PyResult<Loading> {
        let begin = fold_options(Begin::new(), options, |begin, name, value| {
            Ok(Some(match name {
                "name" => begin.name(value.extract()?),
                "theme" => begin.theme(value.extract::<PathBuf>()?),
                "launcher" if value.is_truthy()? => begin.launcher(),
                "launcher" => begin,
                "holds" => (value.extract::<Vec<(String, String)>>()?.iter())
                    .try_fold(begin, |begin, (name, owner)| {
                        gate(name).map(|g| begin.hold(g, owner))
                    })?,
                // All others are times.
                _ if Begin::new().option(name, "0").is_err() => return Ok(None),
                _ => begin
                    .option(name, option_text(Kind::Seconds(3600), value)?)
                    .map_err(|error| PyValueError::new_err(error.to_string()))?,
            }))
        })?;
        let loading = self.splash.begin_with(begin);
        *self.current.lock().unwrap_or_else(PoisonError::into_inner) = Some(loading.clone());
        Ok(Loading { loading, drives: true })
    }

    /// Takes part in the running transition as a helper.
    fn join(&self) -> Loading {
        Loading { loading: self.splash.join(), drives: false }
    }

    /// Where the screen is, so that the game can open its window there; None if it has no window.
    #[pyo3(signature = (timeout = 2.0))]
    fn placement(own: &Bound<'_, Self>, timeout: Option<f64>) -> Option<Placement> {
        let at = blocking(own, |splash| splash.placement(limit(timeout)))?;
        let (position, size) = (at.position.map(Into::into), at.size.into());
        Some(Placement {
            monitor: at.monitor,
            position,
            size,
            scale: at.scale,
            fullscreen: at.fullscreen,
        })
    }

    /// Keeps the screen above an X11 window or an HWND, and says whether it can. If so, it returns
    /// once the window can be shown.
    #[pyo3(signature = (window, timeout = 2.0))]
    fn attach(own: &Bound<'_, Self>, window: &Bound<'_, PyAny>, timeout: Option<f64>) -> bool {
        // On Wayland and macOS, toolkits give an object in place of a number.
        let window = window.extract().ok();
        blocking(own, |splash| {
            splash.attach_raw(window) == Cover::Possible && splash.wait_attached(limit(timeout))
        })
    }

    /// While the game's window has a monitor to itself, `begin` shows nothing.
    fn set_exclusive_fullscreen(&self, exclusive: bool) {
        self.splash.set_exclusive_fullscreen(exclusive);
    }

    /// Waits until the screen has acted on all that was sent, and says whether it did so in time.
    #[pyo3(signature = (timeout = 2.0))]
    fn flush(own: &Bound<'_, Self>, timeout: Option<f64>) -> bool {
        blocking(own, |splash| splash.flush(limit(timeout)))
    }

    /// Releases every hold, cancels what is unfinished, and lets the screen go.
    fn close(own: &Bound<'_, Self>) {
        blocking(own, loader::Splash::shutdown);
    }

    /// Whether the next transition can cover the attached window.
    #[getter]
    fn can_cover(&self) -> bool {
        self.splash.cover() == Cover::Possible
    }

    /// Why there is no screen, if there is none, or why the latest `begin` was refused.
    #[getter]
    fn error(&self) -> Option<String> {
        self.splash.error().map(|error| error.to_string())
    }

    /// The value of SPLASH_SOCKET for a helper process, if there is a screen.
    #[getter]
    fn socket(&self) -> Option<OsString> {
        self.splash.socket().map(Into::into)
    }

    fn __enter__(own: Py<Self>) -> Py<Self> {
        own
    }

    #[pyo3(signature = (_kind, error, _trace, /))]
    fn __exit__(
        own: &Bound<'_, Self>,
        _kind: Py<PyAny>,
        error: Option<&Bound<'_, PyAny>>,
        _trace: Py<PyAny>,
    ) -> PyResult<()> {
        let current = own.get().current.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let ended = current.zip(error).map_or(Ok(()), |(loading, error)| end_by(&loading, error));
        Self::close(own);
        ended
    }
}

/// Lets other threads run meanwhile.
fn blocking<T: Send>(own: &Bound<'_, Splash>, work: impl FnOnce(&loader::Splash) -> T + Send) -> T {
    let splash = &own.get().splash;
    own.py().detach(|| work(splash))
}

/// Where the screen is, in physical pixels. Wayland does not tell the position.
#[pyclass(module = "splash", frozen, get_all)]
pub struct Placement {
    monitor: Option<String>,
    position: Option<(i32, i32)>,
    size: (u32, u32),
    scale: f64,
    fullscreen: bool,
}
