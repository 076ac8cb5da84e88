//! Turns the names in the data files into constants, so that a mistyped one does not compile, and
//! prepares the lexicon and the rule data.
#![allow(clippy::disallowed_macros, clippy::disallowed_methods, reason = "this runs on the host")]

#[path = "build/catalog.rs"]
mod catalog;
#[path = "src/language/lexicon/hash.rs"]
mod hash;
#[path = "build/keywords.rs"]
mod keywords;
#[path = "build/lexicon.rs"]
mod lexicon;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let output = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(output.join("rule_ids.rs"), rule_ids()?)?;
    let lexicon = lexicon::Lexicon::read()?;
    fs::write(output.join("lexicon.rs"), lexicon.tables()?)?;
    fs::write(output.join("rules.json"), catalog::as_json(&lexicon.classes())?)?;
    Ok(())
}

/// `RuleId::GATE1_BANNED_WORD` for `id = "gate1/banned-word"`.
fn rule_ids() -> Result<String> {
    let mut code = String::new();
    for path in files_under(Path::new("src/rules/data"))? {
        for line in fs::read_to_string(path)?.lines() {
            if let Some(id) = line.strip_prefix("id = ").map(|id| id.trim_matches('"')) {
                let name = id.replace(['/', '-'], "_").to_uppercase();
                writeln!(code, "pub const {name}: RuleId = RuleId({id:?});")?;
            }
        }
    }
    Ok(format!(
        "#[allow(dead_code, reason = \"most rules are raised by their patterns\")]\nimpl RuleId {{\n{code}}}\n"
    ))
}

fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_under(&path)?);
        } else if path.extension().is_some_and(|it| it == "toml" || it == "txt") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
