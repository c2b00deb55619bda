//! Handles are numbers that only look like pointers, so that a stale one finds nothing.

use std::{
    any::Any,
    cell::RefCell,
    collections::BTreeMap,
    panic::{self, AssertUnwindSafe},
    ptr,
    sync::{
        Arc, Once, PoisonError, RwLock, RwLockWriteGuard,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread::LocalKey,
};

/// The type that a handle points to in C, and what it stands for here.
pub trait Kind {
    type Object: Any + Send + Sync;
}

struct Entry {
    /// The handle of the screen that it came from, or its own.
    screen: usize,
    object: Arc<dyn Any + Send + Sync>,
}

static TABLE: RwLock<BTreeMap<usize, Entry>> = RwLock::new(BTreeMap::new());
/// How many handles have been freed. What a thread has cached is good until this changes.
static FREED: AtomicUsize = AtomicUsize::new(0);

fn lock_table() -> RwLockWriteGuard<'static, BTreeMap<usize, Entry>> {
    TABLE.write().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work`. A panic, which its hook has reported, must not unwind into C.
#[inline]
pub fn guard<T: Default>(work: impl FnOnce() -> T) -> T {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_default()
}

/// A handle for `object`, which goes with the screen that the handle `from` belongs to. With 0 it is
/// a screen itself.
pub fn add<K: Kind>(from: usize, object: K::Object) -> *mut K {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    static ONCE: Once = Once::new();
    ONCE.call_once(|| platform::fork::hold_during_fork(|| Box::new(lock_table())));
    let object = Arc::new(object);
    let mut table = lock_table();
    let id = NEXT.fetch_add(1, Relaxed);
    let screen = match table.get(&from) {
        Some(from) => from.screen,
        None if from == 0 => id,
        // Another thread has freed it since.
        None => return ptr::null_mut(),
    };
    table.insert(id, Entry { screen, object });
    ptr::without_provenance_mut(id)
}

/// Calls `work` with the object, or gives the default if there is none. No lock is held meanwhile.
pub fn with<K: Kind, T: Default>(handle: *mut K, work: impl FnOnce(&K::Object) -> T) -> T {
    guard(|| {
        let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
        let object = table.get(&handle.addr()).map(|entry| entry.object.clone());
        drop(table);
        object.as_ref().and_then(|object| object.downcast_ref()).map(work).unwrap_or_default()
    })
}

/// Frees `handle` and, if it is a screen, all that came from it.
pub fn free<K: Kind>(handle: *mut K) {
    guard(|| {
        let (id, mut table) = (handle.addr(), lock_table());
        let last = match table.get(&id).filter(|entry| entry.object.is::<K::Object>()) {
            Some(entry) if entry.screen == id => usize::MAX,
            Some(_) => id,
            None => return,
        };
        let goes = |key: &usize, entry: &mut Entry| *key == id || entry.screen == id;
        let freed: Vec<_> = table.extract_if(id..=last, goes).collect();
        FREED.fetch_add(1, Relaxed);
        drop(table);
        drop(freed);
    });
}

/// What one thread last made of a handle, for the calls that must not cost a lock.
pub type Cache<T> = RefCell<Option<([usize; 2], T)>>;

/// Calls `work` with what `make` gives for the object.
#[inline]
pub fn with_cached<K: Kind, T>(
    handle: *mut K,
    cache: &'static LocalKey<Cache<T>>,
    make: fn(&K::Object) -> T,
    work: impl Fn(&T),
) {
    guard(|| {
        let key = [handle.addr(), FREED.load(Relaxed)];
        let used = cache.try_with(|cache| {
            let mut cache = cache.borrow_mut();
            if cache.as_ref().is_none_or(|(cached, _)| *cached != key) {
                *cache = with(handle, |object| Some((key, make(object))));
            }
            cache.as_ref().inspect(|(_, made)| work(made));
        });
        // The thread is ending, and this is one of the host's destructors.
        if used.is_err() {
            with(handle, |object| work(&make(object)));
        }
    });
}
