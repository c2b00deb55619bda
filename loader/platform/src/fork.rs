//! Staying usable in a child that the game forks. The child has none of the other threads, so a lock
//! that one of them held is never released, and what they would have signalled never comes.

use std::{
    any::Any,
    cell::RefCell,
    sync::{
        Mutex, MutexGuard, Once, PoisonError,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

/// Takes a lock, and gives its guard.
type Acquire = fn() -> Box<dyn Any>;

/// How many forks lie between the first process and this one.
static GENERATION: AtomicU32 = AtomicU32::new(0);
static GLOBAL_LOCKS: Mutex<Vec<Acquire>> = Mutex::new(Vec::new());

thread_local!(static GUARDS: RefCell<Vec<Box<dyn Any>>> = RefCell::default());

/// A mutex that only the process that made it can lock. Poisoning is ignored, since guards are
/// dropped during panics and must still get through.
pub struct ProcessMutex<T> {
    generation: u32,
    inner: Mutex<T>,
}

impl<T: Default> Default for ProcessMutex<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T> ProcessMutex<T> {
    /// One that belongs to this process.
    pub fn new(value: T) -> Self {
        install_handlers();
        Self { generation: GENERATION.load(Relaxed), inner: Mutex::new(value) }
    }

    /// `None` in a forked child.
    pub fn lock(&self) -> Option<MutexGuard<'_, T>> {
        let is_own = self.generation == GENERATION.load(Relaxed);
        is_own.then(|| self.inner.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Has every `fork` hold the global lock that `acquire` takes, so that the child gets it unlocked.
/// Call it once for each lock.
pub fn hold_during_fork(acquire: Acquire) {
    install_handlers();
    GLOBAL_LOCKS.lock().unwrap_or_else(PoisonError::into_inner).push(acquire);
}

#[cfg_attr(windows, expect(dead_code, reason = "Windows has no fork"))]
fn install_handlers() {
    extern "C" fn before() {
        let locks = GLOBAL_LOCKS.lock().unwrap_or_else(PoisonError::into_inner);
        let mut guards: Vec<_> = locks.iter().map(|acquire| acquire()).collect();
        guards.push(Box::new(locks));
        // It fails only in a thread that is ending, which then forks without the locks.
        let _ = GUARDS.try_with(|held| held.replace(guards));
    }
    extern "C" fn in_parent() {
        let _ = GUARDS.try_with(RefCell::take);
    }
    extern "C" fn in_child() {
        GENERATION.fetch_add(1, Relaxed);
        in_parent();
    }

    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        #[cfg(unix)]
        // SAFETY: the handlers take nothing and do not unwind.
        unsafe {
            libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child));
        }
    });
}
