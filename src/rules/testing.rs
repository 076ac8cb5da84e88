//! Helpers for tests that state a small text and the findings that it must get.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use crate::analysis::{Analysis, Setup, analyze};
use crate::fixes::fixes;
use crate::settings::Settings;
use crate::text::apply_edits;

static DEFAULTS: LazyLock<Arc<Setup>> = LazyLock::new(Arc::default);

pub fn analysis(text: &str) -> Analysis {
    analyze(text, &DEFAULTS, None)
}

pub fn setup(toml: &str) -> Arc<Setup> {
    let settings = Settings::from_toml(toml, Path::new("/project/voicegate.toml")).unwrap();
    Arc::new(Setup::new(settings, None))
}

/// Enough of a text for what follows it to be an ending.
pub const OPENING: &str =
    "We met. We cut the oak. It split. We glued it. It held all winter long.\n\n";

pub const SCRIPT_HEAD: &str = "---\npillar_primary: 3\n---\n\n";

/// `body` as a script, unless it has frontmatter of its own.
pub fn script(body: &str) -> String {
    if body.starts_with("---\n") { body.to_owned() } else { format!("{SCRIPT_HEAD}{body}") }
}

/// Each finding as "rule|text".
pub fn listed(analysis: &Analysis) -> Vec<String> {
    let text = &analysis.document.text;
    analysis.findings.iter().map(|it| format!("{}|{}", it.rule.id, &text[it.span])).collect()
}

/// Checks a script in which ⟦ and ⟧ enclose each error or warning that is not a tell, with every
/// kind of line end.
#[track_caller]
pub fn check(marked: &str) {
    let marked = script(marked);
    for (mark, ending) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
        let marked = format!("{mark}{}", marked.replace('\n', ending));
        let analysis = analysis(&marked.replace(['⟦', '⟧'], ""));
        let shown = analysis.findings.iter().filter(|it| it.severity <= super::Severity::Warning);
        let shown = shown.filter(|it| !it.rule.is_tell() && it.rule.group() != "voice");
        let marks = shown.flat_map(|it| [(it.span.start, "⟦"), (it.span.end, "⟧")]);
        let edits: Vec<_> = marks.map(|(at, mark)| crate::text::Edit::insert(at, mark)).collect();
        assert_eq!(apply_edits(&analysis.document.text, &edits), marked, "{:?}", listed(&analysis));
    }
}

/// Checks the first fix of a script's first finding.
#[track_caller]
pub fn check_fix(before: &str, after: &str) {
    for ending in ["\n", "\r\n"] {
        let analysis = analysis(&script(before).replace('\n', ending));
        let offered = fixes(&analysis, &analysis.findings[0]);
        let fix = offered.first().unwrap_or_else(|| panic!("no fix for {:?}", listed(&analysis)));
        assert_eq!(
            apply_edits(&analysis.document.text, &fix.edits),
            script(after).replace('\n', ending)
        );
    }
}
