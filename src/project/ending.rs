//! What Ctrl-C and its kin wait for, and what they tidy up.

use std::sync::{Once, OnceLock, PoisonError, RwLock};

static UNFINISHED_WRITES: RwLock<()> = RwLock::new(());
static TIDY_UP: OnceLock<fn()> = OnceLock::new();

/// A signal that comes during `write` ends the program only after it.
pub fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    watch_signals();
    let _unfinished = UNFINISHED_WRITES.read().unwrap_or_else(PoisonError::into_inner);
    write()
}

/// Names the one function that runs before a signal ends the program.
pub fn on_signal(tidy_up: fn()) {
    TIDY_UP.get_or_init(|| tidy_up);
    watch_signals();
}

/// The handlers stand by the time that this returns.
fn watch_signals() {
    static WATCHER: Once = Once::new();
    WATCHER.call_once(|| {
        let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() else {
            return;
        };
        let _entered = runtime.enter();
        let signal = ending_signal();
        std::thread::spawn(move || {
            let number = runtime.block_on(signal);
            let _no_more_writes = UNFINISHED_WRITES.write();
            if let Some(tidy_up) = TIDY_UP.get() {
                tidy_up();
            }
            std::process::exit(128 + number);
        });
    });
}

/// The number of the first signal that asks us to end. One that is ignored, as under `nohup`,
/// stays so.
#[cfg(unix)]
fn ending_signal() -> impl Future<Output = i32> {
    use tokio::signal::unix::{SignalKind, signal};

    // SAFETY: a zeroed `sigaction` is valid, and with no new action the call only fills it in.
    let is_ignored = |number| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(number, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    };
    let mut signals = vec![Box::pin(std::future::pending()) as futures::future::BoxFuture<i32>];
    for number in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
        if !is_ignored(number)
            && let Ok(mut stream) = signal(SignalKind::from_raw(number))
        {
            signals.push(Box::pin(async move {
                stream.recv().await;
                number
            }));
        }
    }
    async { futures::future::select_all(signals).await.0 }
}

#[cfg(not(unix))]
async fn ending_signal() -> i32 {
    match tokio::signal::ctrl_c().await {
        Ok(()) => 2,
        Err(_) => std::future::pending().await,
    }
}
