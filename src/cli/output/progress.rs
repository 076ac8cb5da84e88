//! A line on standard error that says what is being waited for. It shows only in a terminal.

use std::time::Duration;

use indicatif::ProgressBar;

use crate::text::plain;

pub struct Spinner(ProgressBar);

impl Spinner {
    pub fn start() -> Spinner {
        let bar = ProgressBar::new_spinner();
        bar.enable_steady_tick(Duration::from_millis(120));
        Spinner(bar)
    }

    pub fn say(&self, message: &str) {
        self.0.set_message(plain::line(message));
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
