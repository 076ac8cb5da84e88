//! What the commands print. All of it leaves through here, and is made harmless on the way.
//! Colour is dropped where the output is not a terminal.

pub mod concise;
pub mod github;
pub mod progress;
pub mod report;
pub mod sarif;
pub mod snippets;
mod terminal;

use std::io::{self, ErrorKind, IsTerminal, Write};

use anyhow::{Context, Result};
use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;

use crate::rules::Severity;
pub use crate::text::diff::unified as diff;

/// Only the colours of [`styled`] reach the terminal.
pub fn print(text: &str) -> Result<()> {
    let text = terminal::harmless(text);
    if text.contains('\u{1b}') {
        finished(anstream::stdout().lock().write_all(text.as_bytes()))
    } else {
        finished(io::stdout().lock().write_all(text.as_bytes()))
    }
}

/// Prints a writer's text: to a file or a pipe with no byte changed.
pub fn print_verbatim(text: &str) -> Result<()> {
    print_encoded(text, text.as_bytes())
}

/// Like [`print_verbatim`], for a text whose `bytes` need not be UTF-8.
pub fn print_encoded(text: &str, bytes: &[u8]) -> Result<()> {
    if io::stdout().is_terminal() {
        return print(text);
    }
    finished(io::stdout().lock().write_all(bytes))
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    finished(terminal::write_harmless_json(io::stdout().lock(), value))
}

/// Prints a line for the person, apart from the output that a program might read.
pub fn print_note(text: &str) {
    // With standard error gone there is nowhere left to complain.
    writeln!(anstream::stderr(), "{}", terminal::harmless(text)).ok();
}

pub fn print_error(message: &str) {
    print_note(&format!("{} {message}", styled(severity_style(Severity::Error), "error:")));
}

/// A reader that has seen enough, such as `head`, is no failure.
fn finished(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

/// `text` in a colour, for [`print`] and [`print_note`].
pub fn styled(style: Style, text: &str) -> String {
    let [on, off] =
        [format!("{style}"), format!("{style:#}")].map(|it| terminal::with_own_colors(&it));
    format!("{on}{text}{off}")
}

pub fn severity_style(severity: Severity) -> Style {
    let color = match severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Info | Severity::Hint => AnsiColor::Cyan,
    };
    color.on_default().bold()
}

pub fn colored_diff(diff: &str) -> String {
    let line = |line: &str| match line.as_bytes()[0] {
        b'+' => styled(AnsiColor::Green.on_default(), line),
        b'-' => styled(AnsiColor::Red.on_default(), line),
        b'@' => styled(AnsiColor::Cyan.on_default(), line),
        _ => line.to_owned(),
    };
    diff.split_inclusive('\n').map(line).collect()
}
