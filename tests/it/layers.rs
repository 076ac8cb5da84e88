//! The direction of the code: each folder of `src` uses only those before it.

use std::path::Path;

use regex::Regex;

/// `.ci/run wasm` holds that these touch no file, clock, network or runtime.
const ENGINE: &[&str] = &[
    "text",
    "language",
    "document",
    "formats",
    "rules",
    "voice",
    "settings",
    "persona",
    "audit",
    "sources",
    "analysis",
    "fixes",
    "preserve",
    "judge",
    "operations",
];
const OUTSIDE: &[&str] = &["project", "providers"];
/// No front end uses another, except that the command line starts the two servers.
const FRONT_ENDS: &[&str] = &["web", "lsp", "mcp", "cli"];

/// Each source file as its folder, its path and its code, without tests and comments.
fn sources() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = Vec::new();
    let unit_tests = Regex::new(r"#\[cfg\((all\()?test.*\]\s*mod \w+ \{").unwrap();
    for entry in ignore::Walk::new(&root) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        let is_test =
            name.split(['/', '.']).any(|part| ["tests", "testing", "typescript"].contains(&part));
        if let Some((folder, _)) =
            name.split_once('/').filter(|_| name.ends_with(".rs") && !is_test)
        {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = unit_tests.split(&text).next().unwrap().lines();
            let code: Vec<&str> = lines.filter(|it| !it.trim_start().starts_with("//")).collect();
            found.push((folder.to_owned(), name, code.join("\n")));
        }
    }
    assert!(found.len() > 100, "the sources were not found");
    found
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let order = [ENGINE, OUTSIDE, FRONT_ENDS].concat();
    let rank = |folder: &str| {
        order.iter().position(|it| *it == folder).unwrap_or_else(|| panic!("{folder} has no place"))
    };
    let path = Regex::new(r"\bcrate::(\w*)").unwrap();
    for (folder, name, code) in sources() {
        for used in path.captures_iter(&code) {
            assert!(rank(&used[1]) <= rank(&folder), "{name} uses {}", &used[1]);
        }
        assert!(!code.contains("crate::web"), "{name} uses web");
        assert!(folder != "mcp" || !code.contains("crate::lsp"), "{name} uses lsp");
    }
}
