//! What the commands print. Colour is dropped where the output is not a terminal.

pub mod github;
pub mod progress;
pub mod report;
pub mod sarif;
pub mod snippets;

use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;
use similar::TextDiff;

pub fn print(text: &str) -> Result<()> {
    finished(anstream::stdout().lock().write_all(text.as_bytes()))
}

/// Prints a writer's text with no byte changed.
pub fn print_verbatim(text: &str) -> Result<()> {
    finished(io::stdout().lock().write_all(text.as_bytes()))
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print_verbatim(&(serde_json::to_string_pretty(value)? + "\n"))
}

/// Prints a line for the person, apart from the output that a program might read.
pub fn print_note(text: &str) {
    // With standard error gone there is nowhere left to complain.
    writeln!(anstream::stderr(), "{text}").ok();
}

pub fn print_error(message: &str) {
    let style = AnsiColor::Red.on_default().bold();
    print_note(&format!("{style}error:{style:#} {message}"));
}

/// A reader that has seen enough, such as `head`, is no failure.
fn finished(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

/// A unified diff, empty if nothing changed.
pub fn diff(name: &str, before: &str, after: &str) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(before, after);
    diff.unified_diff().context_radius(1).header(name, name).to_string()
}

pub fn colored_diff(diff: &str) -> String {
    let line = |line: &str| {
        let style = match line.as_bytes()[0] {
            b'+' => AnsiColor::Green.on_default(),
            b'-' => AnsiColor::Red.on_default(),
            b'@' => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        format!("{style}{line}{style:#}")
    };
    diff.split_inclusive('\n').map(line).collect()
}
