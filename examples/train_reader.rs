//! Fits `src/document/script/weights.txt`. `CONTRIBUTING.md` has the command.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use voicegate::training::{Labels, Sample, cross_validate, table};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [output, folder, labels] = &arguments[..] else {
        bail!("usage: train_reader OUTPUT FOLDER LABELS.json");
    };
    let read = |path: &Path| {
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
    };
    let entries: Vec<Labels> =
        serde_json::from_str(&read(Path::new(labels))?).context("the labels")?;
    let mut samples = Vec::new();
    for entry in entries {
        let text = read(&Path::new(folder).join(&entry.file))?;
        samples.push(Sample::new(entry, &text));
    }
    print!("{}", cross_validate(&samples));
    fs::write(output, table(&samples)).with_context(|| format!("cannot write {output}"))
}
