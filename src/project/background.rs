//! Writes the voice match's background statistics, from folders of people's writing.

use anyhow::{Context, Result, bail, ensure};

use super::samples::read_samples;
use crate::voice::background::derive::{Genre, statistics};

/// Takes the arguments `en|de OUTPUT FOLDER[=WEIGHT]...`, one folder a genre.
pub fn derive_background(arguments: &[String]) -> Result<()> {
    let [code, output, folders @ ..] = arguments else {
        bail!("usage: derive_background en|de OUTPUT FOLDER[=WEIGHT]...");
    };
    let language = serde_json::from_value(code.as_str().into()).context("the language")?;
    let read_genre = |argument: &String| {
        let (folder, weight) = argument.rsplit_once('=').unwrap_or((argument, "1"));
        let samples = read_samples(&[folder.into()])?.read;
        Genre::of(folder, &samples, weight.parse().context("the weight")?, language)
    };
    let genres: Vec<Genre> = folders.iter().map(read_genre).collect::<Result<_>>()?;
    ensure!(!genres.is_empty(), "name at least one folder of texts");
    std::fs::write(output, statistics(&genres)).with_context(|| format!("cannot write {output}"))
}
