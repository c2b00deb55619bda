//! The one thing that the Windows build does differently under Wine, and so under Proton.

use std::{ptr, sync::LazyLock, time::Duration};

use windows_sys::{
    Win32::{
        System::{
            LibraryLoader::{GetModuleHandleA, GetProcAddress},
            Threading::INFINITE,
        },
        UI::WindowsAndMessaging::{
            MWMO_INPUTAVAILABLE, MsgWaitForMultipleObjectsEx, QS_ALLINPUT, QS_PAINT,
        },
    },
    s,
};

static IS_WINE: LazyLock<bool> = LazyLock::new(|| {
    // SAFETY: both take static strings, and every process has that module.
    unsafe { GetProcAddress(GetModuleHandleA(s!("ntdll.dll")), s!("wine_get_version")) }.is_some()
});

/// Waits in winit's place for any message but a paint. After winit's first redraw Wine 8 keeps saying
/// that a paint is waiting, so winit's own wait ends at once, and the loop would take a whole core.
pub fn wait_for_message(limit: Option<Duration>) {
    if *IS_WINE {
        let milliseconds = limit.map_or(INFINITE, |limit| limit.as_micros().div_ceil(1000) as u32);
        let wakers = QS_ALLINPUT & !QS_PAINT;
        // SAFETY: it is given no handles to read.
        unsafe {
            MsgWaitForMultipleObjectsEx(0, ptr::null(), milliseconds, wakers, MWMO_INPUTAVAILABLE)
        };
    }
}
