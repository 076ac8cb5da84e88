//! Turns the names in the data files into constants, so that a mistyped one does not compile, and
//! prepares the rule data.

#[path = "build/catalog.rs"]
mod catalog;
#[path = "build/keywords.rs"]
mod keywords;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let output = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(output.join("rule_ids.rs"), rule_ids()?)?;
    let mut lists = BTreeMap::new();
    fs::write(output.join("lists.rs"), word_lists(&mut lists)?)?;
    fs::write(output.join("rules.json"), catalog::as_json(&lists)?)?;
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

/// `lists::votes::GERMAN` for `german: der, die, das` in `votes.txt`. A list goes on in indented
/// lines, `\,` is a comma inside an entry, and a line that starts with `#` is a comment.
/// `lists` gets each list too, as `votes.german`.
fn word_lists(lists: &mut BTreeMap<String, Vec<String>>) -> Result<String> {
    let mut code = String::new();
    for path in files_under(Path::new("src/language/lists"))? {
        let text = fs::read_to_string(&path)?;
        let lines: Vec<&str> =
            text.lines().filter(|it| !it.trim_start().starts_with('#')).collect();
        let module = path.file_stem().unwrap_or_default().display();
        writeln!(code, "pub mod {module} {{")?;
        for list in lines.join("\n").replace("\n ", ",").lines().filter(|it| !it.is_empty()) {
            let (name, entries) =
                list.split_once(':').ok_or_else(|| format!("no name before {list:?}"))?;
            let entries = entries.replace("\\,", "\0");
            let entries = entries.split(',').map(str::trim).filter(|it| !it.is_empty());
            let words: Vec<String> = entries.map(|it| it.replace('\0', ",")).collect();
            let entries: Vec<String> = words.iter().map(|it| format!("{it:?}")).collect();
            lists.insert(format!("{module}.{name}"), words);
            writeln!(
                code,
                "pub static {}: crate::language::WordList = crate::language::WordList {{ entries: &[{}], holds: |word| matches!(word, {}) }};",
                name.to_uppercase(),
                entries.join(", "),
                entries.join(" | "),
            )?;
        }
        code += "}\n";
    }
    Ok(code)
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
