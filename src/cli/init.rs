use std::fs::File;
use std::io::{ErrorKind, Write};

use anyhow::{Context, Result, bail};

use super::{Exit, output};
use crate::settings::{FILE_NAME, TEMPLATE};

pub fn run() -> Result<Exit> {
    match File::create_new(FILE_NAME).and_then(|mut file| file.write_all(TEMPLATE.as_bytes())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("there is a {FILE_NAME} here already, and it was left as it is")
        }
        written => written.with_context(|| format!("cannot write {FILE_NAME}"))?,
    }
    output::print(&format!("Wrote {FILE_NAME}. It explains each setting.\n"))?;
    Ok(Exit::Passed)
}
