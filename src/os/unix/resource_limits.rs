//! The limits that the system itself enforces on a program, as `ulimit` sets them.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::os::process::Launch;

#[derive(Clone, Copy)]
pub struct ResourceLimits {
    /// The value that each limit is set to. `None` leaves a limit as it is.
    values: [(Resource, Option<u64>); 4],
    /// A confined program cannot raise its limit on the size of a file again.
    is_confined: bool,
}

impl ResourceLimits {
    pub fn of(launch: &Launch) -> Self {
        // This limit is for systems on which the supervisor cannot read the time of a running program.
        let cpu_seconds = match launch.hard_limits {
            Some(hard_limits) if launch.is_measured => {
                Some(hard_limits.cpu.as_secs().saturating_add(2))
            }
            _ => None,
        };
        let values = [
            (Resource::Stack, launch.stack_bytes),
            (Resource::Cpu, cpu_seconds),
            (Resource::Fsize, launch.file_bytes),
            (Resource::Core, Some(0)),
        ];
        Self { values, is_confined: launch.confinement.is_some() }
    }

    /// Sets the limits of the calling process. It does not allocate.
    pub fn apply(self) -> io::Result<()> {
        for (resource, wanted) in self.values {
            let Some(wanted) = wanted else { continue };
            let most = getrlimit(resource).maximum;
            let current = Some(wanted.min(most.unwrap_or(u64::MAX)));
            let is_final = self.is_confined && resource == Resource::Fsize;
            setrlimit(
                resource,
                Rlimit { current, maximum: if is_final { current } else { most } },
            )?;
        }
        Ok(())
    }

    /// Gives the calling process the limits only while it does `work`.
    pub fn apply_during<T>(self, work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let previous_limits = self.values.map(|(resource, _)| (resource, getrlimit(resource)));
        let result = self.apply().and_then(|()| work());
        for (resource, limit) in previous_limits {
            setrlimit(resource, limit)?;
        }
        result
    }
}
