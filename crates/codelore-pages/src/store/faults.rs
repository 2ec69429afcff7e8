//! Lets a test break any step of any write, in a process of its own. A release build has none of it.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Called before each step. With `CODELORE_FAULT=fail:N` the disk is full from step N on, and with
/// `kill:N` the process ends there with nothing cleaned up.
pub(super) fn gate() -> io::Result<()> {
    static STEPS: AtomicUsize = AtomicUsize::new(0);
    let Some(fault) =
        cfg!(debug_assertions).then(|| std::env::var("CODELORE_FAULT").ok()).flatten()
    else {
        return Ok(());
    };
    let step = STEPS.fetch_add(1, Relaxed);
    match fault
        .split_once(':')
        .filter(|(_, first)| first.parse().is_ok_and(|first: usize| step >= first))
    {
        Some(("kill", _)) => std::process::exit(137),
        Some(_) => Err(io::ErrorKind::StorageFull.into()),
        None => Ok(()),
    }
}
