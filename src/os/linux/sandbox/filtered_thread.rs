//! A thread of the supervisor that has given up its privileges and taken on the sandbox's seccomp
//! filters. Linux keeps both for each thread, and a process inherits them from the thread that
//! starts it. So the supervisor's main thread stays free, and no program has to install a filter.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use rustix::event::{EventfdFlags, eventfd};
use rustix::process::Pid;
use rustix::thread::{CapabilitySet, CapabilitySets, sched_getaffinity, sched_setaffinity};

use super::calls::CallPolicy;
use super::child::{ChildPlan, ChildStarter};
use super::listener::CallListener;
use super::warden::Warden;
use crate::os::unix::events::{WaitEvent, wait};

/// The main thread's handle on the thread. The kernel kills the thread's children when it ends, which
/// it does once this handle is dropped.
pub struct FilteredThread {
    pub policy: CallPolicy,
    id: Pid,
    listener: Rc<CallListener>,
    plans: Sender<ChildPlan>,
    /// For each plan, the id of the new process, or why there is none.
    results: Receiver<io::Result<i32>>,
    /// This descriptor becomes readable when the thread has sent a result.
    doorbell: Arc<OwnedFd>,
}

impl FilteredThread {
    pub fn start(policy: CallPolicy) -> io::Result<Self> {
        let (plans, plan_receiver) = channel::<ChildPlan>();
        let (result_sender, results) = channel();
        let (setup_sender, setup) = channel();
        let doorbell = Arc::new(eventfd(0, EventfdFlags::CLOEXEC)?);
        let own_doorbell = Arc::clone(&doorbell);
        let mut starter = ChildStarter::new()?;
        std::thread::Builder::new().spawn(move || {
            let listener = restrict_this_thread(policy);
            let _ = setup_sender.send((rustix::thread::gettid(), listener));
            for plan in plan_receiver {
                let _ = result_sender.send(starter.start(plan));
                let _ = rustix::io::write(&own_doorbell, &1_u64.to_ne_bytes());
            }
        })?;
        let (id, listener) = setup.recv().map_err(io::Error::other)?;
        Ok(Self { policy, id, listener: Rc::new(listener?), plans, results, doorbell })
    }

    /// The held calls of all the programs that this thread starts arrive here.
    pub fn listener(&self) -> Rc<CallListener> {
        Rc::clone(&self.listener)
    }

    /// Has the thread start a process, and returns its id. The filters hold that start like any
    /// other, so the warden answers calls meanwhile.
    pub fn start_child(&self, plan: ChildPlan, warden: &mut Warden) -> io::Result<i32> {
        // colloq chooses a program's core by moving the supervisor's main thread there.
        let _ = sched_getaffinity(None).and_then(|cores| sched_setaffinity(Some(self.id), &cores));
        self.plans.send(plan).map_err(|_| io::ErrorKind::BrokenPipe)?;
        let events = [self.doorbell.as_fd(), self.listener.as_fd()];
        while !wait(&events.map(|event| Some(WaitEvent::readable(event))), None)[0] {
            warden.answer();
        }
        rustix::io::read(&self.doorbell, &mut [0; 8])?;
        self.results.recv().map_err(io::Error::other)?
    }
}

fn restrict_this_thread(policy: CallPolicy) -> io::Result<CallListener> {
    // Root's capabilities would reach past both guards. With `no_new_privs`, they do not come back
    // with `exec`.
    rustix::thread::set_no_new_privs(true)?;
    let none = CapabilitySet::empty();
    rustix::thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?;
    let listener = policy.hold_calls_for_warden()?;
    policy.refuse_calls()?;
    Ok(listener)
}
