//! One transition, its holds and its events.

use loader::{Outcome, Rejection, Wait};
use pyo3::{
    exceptions::{PyException, PyKeyboardInterrupt, PySystemExit},
    prelude::*,
};

use crate::{
    convert::{self, Text, end_by, interruptibly},
    task::{Task, Tracked},
};

/// One transition. As a context manager it completes, or fails by the block's exception.
#[pyclass(module = "splash", frozen)]
pub struct Loading {
    pub loading: loader::Loading,
    pub drives: bool,
}

fn wait(py: Python<'_>, wait: &Wait, timeout: Option<f64>) -> PyResult<String> {
    let block = |slice| Some(wait.block(slice)).filter(|outcome| *outcome != Outcome::TimedOut);
    Ok(match interruptibly(py, timeout, block)?.unwrap_or(Outcome::TimedOut) {
        Outcome::Reached => "reached".into(),
        Outcome::NoScreen => "no_screen".into(),
        Outcome::TimedOut => "timed_out".into(),
        Outcome::Closed => "closed".into(),
        Outcome::Aborted(why) => why.to_string(),
    })
}

#[pymethods]
impl Loading {
    /// Reports how much is loaded, from 0 to 1. Call it at any rate.
    #[pyo3(signature = (fraction, /))]
    fn progress(&self, fraction: f32) {
        self.loading.progress(fraction);
    }

    /// Reports what is being loaded. The latest text wins.
    #[pyo3(signature = (text, /))]
    fn status(&self, text: Text<'_, '_>) {
        self.loading.status(text.to_string_lossy());
    }

    /// Keeps a gate shut until the hold is released, or nothing refers to it.
    fn hold(&self, gate: &str, owner: Text<'_, '_>) -> PyResult<Hold> {
        let hold = self.loading.hold(convert::gate(gate)?, owner.to_string_lossy());
        Ok(Hold { hold: Some(hold), loading: self.loading.clone() })
    }

    /// Ends one of the holds that `begin` was given.
    fn release(&self, gate: &str, owner: Text<'_, '_>) -> PyResult<()> {
        convert::gate(gate).map(|gate| self.loading.release(gate, owner.to_string_lossy()))
    }

    /// Starts a task.
    #[pyo3(signature = (name, total = None, *, weight = 1.0, bytes = false))]
    fn task(&self, name: Text<'_, '_>, total: Option<u64>, weight: f32, bytes: bool) -> Task {
        Task::new(self.loading.task(name.to_string_lossy()), total, weight, bytes)
    }

    /// A task that counts towards the whole from now, but starts later.
    #[pyo3(signature = (name, total = None, *, weight = 1.0, bytes = false))]
    fn plan(&self, name: Text<'_, '_>, total: Option<u64>, weight: f32, bytes: bool) -> Task {
        Task::new(self.loading.plan(name.to_string_lossy()), total, weight, bytes)
    }

    /// Gives the items, and counts them as a task.
    #[pyo3(signature = (items, name, total = None, *, weight = 1.0))]
    fn track(
        &self,
        items: &Bound<'_, PyAny>,
        name: Text<'_, '_>,
        total: Option<u64>,
        weight: f32,
    ) -> PyResult<Tracked> {
        self.plan(name, total, weight, false).track(items)
    }

    /// Loading has ended. The screen leaves once nothing holds completion.
    fn complete(&self) {
        self.loading.complete();
    }

    /// Calls the transition off, whatever is held.
    fn cancel(&self) {
        self.loading.cancel();
    }

    /// Ends the transition as failed, whatever is held.
    fn fail(&self, reason: &Bound<'_, PyAny>) {
        let (loading, text) = (&self.loading, reason.to_string());
        reason.py().detach(|| loading.fail(text));
    }

    /// Answers the theme's "press any key", as for a gamepad.
    fn dismiss(&self) {
        self.loading.dismiss();
    }

    /// Makes Esc close the screen in this transition.
    fn close_on_esc(&self) {
        self.loading.close_on_esc();
    }

    /// Takes what has happened since the last call.
    fn events(&self) -> Vec<Event> {
        std::iter::from_fn(|| self.loading.next_event()).map(Event::from).collect()
    }

    /// Blocks until the screen covers the game, or never will.
    #[pyo3(signature = (timeout = None))]
    fn wait_shown(&self, py: Python<'_>, timeout: Option<f64>) -> PyResult<String> {
        wait(py, &self.loading.shown(), timeout)
    }

    /// Blocks until the screen is gone.
    #[pyo3(signature = (timeout = None))]
    fn wait_hidden(&self, py: Python<'_>, timeout: Option<f64>) -> PyResult<String> {
        wait(py, &self.loading.hidden(), timeout)
    }

    /// Where the transition stands; None if there is no screen.
    #[getter]
    fn phase(&self) -> Option<String> {
        self.loading.phase().map(|phase| phase.to_string())
    }

    /// Whether `wait_shown` would return at once.
    #[getter]
    fn is_shown(&self) -> bool {
        self.loading.is_shown()
    }

    /// Whether `wait_hidden` would return at once.
    #[getter]
    fn is_hidden(&self) -> bool {
        self.loading.is_hidden()
    }

    fn __enter__(own: Py<Self>) -> Py<Self> {
        own
    }

    #[pyo3(signature = (_kind, error, _trace, /))]
    fn __exit__(
        &self,
        _kind: Py<PyAny>,
        error: Option<&Bound<'_, PyAny>>,
        _trace: Py<PyAny>,
    ) -> PyResult<()> {
        match error {
            Some(error) => end_by(&self.loading, error)?,
            None if self.drives => self.loading.complete(),
            None => {}
        }
        Ok(())
    }
}

/// Keeps a gate shut. As a context manager it is released, or fails the transition by the block's
/// exception.
#[pyclass(module = "splash")]
pub struct Hold {
    hold: Option<loader::Hold>,
    loading: loader::Loading,
}

#[pymethods]
impl Hold {
    fn release(&mut self) {
        self.hold = None;
    }

    fn __enter__(own: Py<Self>) -> Py<Self> {
        own
    }

    #[pyo3(signature = (_kind, error, _trace, /))]
    fn __exit__(
        &mut self,
        _kind: Py<PyAny>,
        error: Option<&Bound<'_, PyAny>>,
        _trace: Py<PyAny>,
    ) -> PyResult<()> {
        let _released_last = self.hold.take();
        // A generator that is closed early, or a task that is cancelled, has only stopped holding.
        let ends_program = |error: &&Bound<'_, PyAny>| {
            error.is_instance_of::<PyException>()
                || error.is_instance_of::<PySystemExit>()
                || error.is_instance_of::<PyKeyboardInterrupt>()
        };
        error.filter(ends_program).map_or(Ok(()), |error| end_by(&self.loading, error))
    }
}

/// Something that happened in a transition.
#[pyclass(module = "splash", frozen, get_all)]
#[derive(Default)]
pub struct Event {
    kind: &'static str,
    why: Option<String>,
    gate: Option<String>,
    owners: Vec<String>,
}

impl From<loader::Event> for Event {
    fn from(event: loader::Event) -> Self {
        use loader::Event::*;

        let plain = |kind| Self { kind, ..Self::default() };
        let about = |kind, gate: loader::Gate, owners| Self {
            gate: Some(gate.to_string()),
            owners,
            ..plain(kind)
        };
        match event {
            Shown => plain("shown"),
            LoadingCompleted => plain("loading_completed"),
            Hidden => plain("hidden"),
            Aborted(why) => Self { why: Some(why.to_string()), ..plain("aborted") },
            Yielded => plain("yielded"),
            Stuck { gate, owners } => about("stuck", gate, owners),
            Late(hold) => about("late", hold.gate, vec![hold.owner]),
            Rejected(Rejection::Busy) => plain("busy"),
            Rejected(Rejection::TooManyHolds) => plain("too_many_holds"),
        }
    }
}
