//! The files of the one revision of the model that the thresholds were chosen for.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ring::digest::{self, SHA256};

pub const NAME: &str = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7";
pub const REVISION: &str = "b5113eb38ab63efdd7f280f8c144ea8b13f978ce";

pub struct ModelFile {
    pub name: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

pub const CONFIG: ModelFile = ModelFile {
    name: "config.json",
    bytes: 1093,
    sha256: "bc7b85f164a17c1b007d87fb99d3676f4a4d2e6511d2288dd3f5334dc0f34e6b",
};
pub const TOKENIZER: ModelFile = ModelFile {
    name: "tokenizer.json",
    bytes: 16_316_151,
    sha256: "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a",
};
pub const WEIGHTS: ModelFile = ModelFile {
    name: "model.safetensors",
    bytes: 557_652_046,
    sha256: "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
};
pub const ALL: [ModelFile; 3] = [CONFIG, TOKENIZER, WEIGHTS];

pub const BYTES: u64 = CONFIG.bytes + TOKENIZER.bytes + WEIGHTS.bytes;

impl ModelFile {
    /// Says what is wrong, unless `path` holds exactly this file.
    pub fn check(&self, path: &Path) -> Result<()> {
        let (name, wanted) = (self.name, self.bytes);
        let unreadable = || format!("{name} cannot be read");
        let file = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => bail!("{name} is missing"),
            opened => opened.with_context(unreadable)?,
        };
        let bytes = file.metadata().with_context(unreadable)?.len();
        ensure!(bytes == wanted, "{name} has {bytes} bytes instead of {wanted}");
        let hash = sha256(file).with_context(unreadable)?;
        ensure!(hash == self.sha256, "{name} does not have the right SHA-256 hash");
        Ok(())
    }
}

fn sha256(file: File) -> io::Result<String> {
    let (mut reader, mut hash) =
        (BufReader::with_capacity(1 << 20, file), digest::Context::new(&SHA256));
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hash.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hash.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect())
}
