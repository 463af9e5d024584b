//! Keeps every core busy, so that a test's programs have to wait for one.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

/// The cores are busy for as long as any test holds this. Tests that run at the same time share it.
pub struct BusyCores {
    is_finished: Arc<AtomicBool>,
}

impl BusyCores {
    pub fn share() -> Arc<Self> {
        static CURRENT: Mutex<Weak<BusyCores>> = Mutex::new(Weak::new());
        let mut current = CURRENT.lock().unwrap();
        let shared = current.upgrade().unwrap_or_else(|| Arc::new(Self::start()));
        *current = Arc::downgrade(&shared);
        shared
    }

    fn start() -> Self {
        let is_finished = Arc::new(AtomicBool::new(false));
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            let is_finished = Arc::clone(&is_finished);
            std::thread::spawn(move || {
                while !is_finished.load(Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        Self { is_finished }
    }
}

impl Drop for BusyCores {
    fn drop(&mut self) {
        self.is_finished.store(true, Ordering::Relaxed);
    }
}
