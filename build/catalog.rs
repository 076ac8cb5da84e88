//! Prepares the rule data, so that a start has only JSON to read.
//!
//! Each regex loses its line breaks, has its `{fragments}` filled in and is spelled as folded text.
//! Each pattern gets its keywords, its rule's exceptions, and a copy in the rule that `also` names.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Map, Value, json};

use crate::Result;
use crate::keywords::Keywords;

/// Where two rules flag the same span, the earlier one shows. Other files follow these.
const FIRST: [&str; 8] =
    ["gate1", "gate4", "gate9", "hints", "forensic", "antithesis", "phrases-en", "words-en"];
const REGEXES: [&str; 7] =
    ["hit", "before", "not_before", "after", "not_after", "sentence", "not_sentence"];
/// As `rules::fold` spells them.
const FOLDED: [(char, &str); 9] = [
    ('ä', "ae"),
    ('ö', "oe"),
    ('ü', "ue"),
    ('Ä', "Ae"),
    ('Ö', "Oe"),
    ('Ü', "Ue"),
    ('ß', "ss"),
    ('—', r"\x01"),
    ('–', r"\x02"),
];

type Table = Map<String, Value>;

/// `lists` has the classes of words by their names, such as `grammar.subjects`.
pub fn as_json(lists: &BTreeMap<String, Vec<String>>) -> Result<String> {
    let mut files = crate::files_under("src/rules/data".as_ref())?;
    files.sort_by_key(|path| {
        let rank = FIRST.iter().position(|name| path.ends_with(format!("{name}.toml")));
        (rank.unwrap_or(FIRST.len()), path.ends_with("aesthetic.toml"))
    });
    println!("cargo::rerun-if-changed=src/rules/fragments.toml");
    let mut fragments: BTreeMap<String, String> =
        toml::from_str(&fs::read_to_string("src/rules/fragments.toml")?)?;
    fragments.extend(lists.iter().map(|(name, words)| (name.clone(), words.join("|"))));
    let common = [&lists["votes.english"][..], &lists["votes.german"]].concat();
    let preparer = Preparer { fragments, keywords: Keywords { common: &common } };

    let (mut rules, mut copies) = (Vec::new(), Vec::new());
    for path in files {
        let mut file: BTreeMap<String, Vec<Table>> = toml::from_str(&fs::read_to_string(&path)?)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        for mut rule in file.remove("rule").unwrap_or_default() {
            let prepared = preparer.rule(&mut rule, &mut copies);
            prepared.map_err(|error| format!("{}: {error}", rule["id"]))?;
            rules.push(rule);
        }
    }
    for (id, pattern) in copies {
        let rule = rules.iter_mut().find(|rule| rule["id"] == id).ok_or(format!("no rule {id}"))?;
        items(rule, "pattern").push(pattern);
    }
    Ok(serde_json::to_string(&rules)?)
}

struct Preparer<'a> {
    fragments: BTreeMap<String, String>,
    keywords: Keywords<'a>,
}

impl Preparer<'_> {
    fn rule(&self, rule: &mut Table, copies: &mut Vec<(Value, Value)>) -> Result<()> {
        let exceptions = std::mem::take(items(rule, "except"));
        rule.remove("except");
        for pattern in items(rule, "pattern").iter_mut().filter_map(Value::as_object_mut) {
            items(pattern, "except").extend(exceptions.iter().cloned());
            let also = pattern.remove("also");
            self.pattern(pattern)?;
            if let Some(id) = also {
                // Outside its gate a word is the writer's choice, and is never changed unattended.
                let mut copy = pattern.clone();
                items(&mut copy, "fixes").iter_mut().for_each(|fix| fix["safe"] = false.into());
                copies.push((id, copy.into()));
            }
        }
        Ok(())
    }

    fn pattern(&self, pattern: &mut Table) -> Result<()> {
        let source = self.regex(pattern.get("match").ok_or("a pattern has no `match`")?)?;
        let parsed =
            regex_syntax::ParserBuilder::new().unicode(false).utf8(false).build().parse(&source)?;
        pattern.insert("keywords".into(), json!(self.keywords.of(&parsed)));
        pattern.insert("match".into(), source.into());
        let frame = self.frame(pattern)?;
        pattern.insert("frame".into(), frame.into());
        for exception in items(pattern, "except").iter_mut().filter_map(Value::as_object_mut) {
            let frame = self.frame(exception)?;
            exception.extend(frame);
        }
        for fix in items(pattern, "fixes").iter_mut().filter_map(Value::as_object_mut) {
            let frame = self.frame(fix)?;
            fix.insert("frame".into(), frame.into());
        }
        Ok(())
    }

    /// Takes the keys that describe a hit's surroundings out of a table.
    fn frame(&self, table: &mut Table) -> Result<Table> {
        let mut frame: Table = table.remove_entry("sense").into_iter().collect();
        for (key, source) in REGEXES.iter().filter_map(|key| table.remove_entry(*key)) {
            frame.insert(key, self.regex(&source)?.into());
        }
        Ok(frame)
    }

    fn regex(&self, source: &Value) -> Result<String> {
        let filled = self.filled(source.as_str().ok_or("a regex is not a string")?);
        let folded = FOLDED.iter().fold(filled, |text, (from, to)| text.replace(*from, to));
        if !folded.is_ascii() {
            return Err(format!("folded text never has a character of {folded}").into());
        }
        Ok(folded)
    }

    fn filled(&self, source: &str) -> String {
        let mut text: String = match source.contains('\n') || source.starts_with("  ") {
            true => source.lines().map(str::trim_start).collect(),
            false => source.to_owned(),
        };
        for (name, fragment) in &self.fragments {
            let name = format!("{{{name}}}");
            if text.contains(&name) {
                text = text.replace(&name, &format!("(?:{})", self.filled(fragment)));
            }
        }
        text
    }
}

fn items<'a>(table: &'a mut Table, key: &str) -> &'a mut Vec<Value> {
    let list = table.entry(key).or_insert(json!([]));
    list.as_array_mut().unwrap_or_else(|| panic!("`{key}` is not a list"))
}
