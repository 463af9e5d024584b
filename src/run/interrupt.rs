//! Ctrl-C, as a flag that every wait looks at.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::error::{Context, Error, Result};

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on, a request to terminate cancels the work instead of ending the process.
pub fn catch() -> Result<()> {
    // Under `nohup` a hang-up is meant to be ignored.
    let hangup = (!super::sys::is_ignored(SIGHUP)).then_some(SIGHUP);
    for signal in [SIGINT, SIGTERM].into_iter().chain(hangup) {
        signal_hook::flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize)
            .cannot("handle signals")?;
    }
    Ok(())
}

/// For a Ctrl-C that arrives as a key, on a terminal in raw mode.
pub fn raise() {
    SIGNAL.store(SIGINT as usize, Ordering::Relaxed);
}

/// The signal that arrived, if one did.
pub fn signal() -> Option<u8> {
    Some(SIGNAL.load(Ordering::Relaxed) as u8).filter(|&signal| signal != 0)
}

pub fn check() -> Result<()> {
    signal().map_or(Ok(()), |_| Err(Error::cancelled()))
}
