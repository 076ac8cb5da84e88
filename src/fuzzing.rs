//! What the targets in `fuzz/` call. Each function panics if an invariant breaks.

use std::cell::Cell;
use std::sync::{Arc, LazyLock};

use futures::executor::block_on;
use serde_json::{Value, json};

use crate::analysis::suppression::ignore_here;
use crate::analysis::{Analysis, Analyzer, Setup, analyze};
use crate::document::Kind;
use crate::fixes::{fix_all, fixes};
use crate::judge::scripted::ScriptedJudge;
use crate::operations::audit::{self, Options};
use crate::rules::RuleId;
use crate::settings::Settings;
use crate::text::{LineIndex, Span, apply_edits, words};
use crate::voice::{Fingerprint, Profile, sections};

static SETUP: LazyLock<Arc<Setup>> = LazyLock::new(Arc::default);

const HEAD: &str = "---\npillar_primary: 7\nformat: educational-talkinghead\nsources:\n  - text_excerpt: Wood can't help but move.\n---\n";

/// The frontmatter's split and the audit's splice.
pub fn frontmatter(yaml: &str) {
    let before = checked(&format!("---\n{yaml}\n---\n## Beat 1\n\nGo!\n"));
    audit(&before, None);
}

/// The prose map, every rule and every fix, on a text as it is, declared a script, and under a
/// script's frontmatter.
pub fn prose(body: &str) {
    checked(body);
    let mut as_script = Analyzer::new(SETUP.clone(), None).with_kind(Some(Kind::Script));
    let declared = as_script.analyze(body.to_owned());
    check(&declared);
    for doubt in declared.findings.iter().filter(|it| it.rule.is(RuleId::AUDIT_UNREAD_TEXT)).take(1)
    {
        for fix in fixes(&declared, doubt) {
            let after = as_script.analyze(apply_edits(body, &fix.edits));
            assert!(!after.findings.contains(doubt), "{fix:?} settles {doubt:?}");
        }
    }
    let script = checked(&format!("{HEAD}{body}"));
    if let (Some(mended), _) = fix_all(&script) {
        assert_eq!(fix_all(&mended).1, 0, "safe fixes converge");
    }
}

pub fn sentences(text: &str) {
    let found = crate::language::sentences(text);
    assert!(found.windows(2).all(|pair| pair[0].end <= pair[1].start));
    let visible = |text: &str| text.chars().filter(|c| !c.is_whitespace()).count();
    assert_eq!(found.iter().map(|&span| visible(&text[span])).sum::<usize>(), visible(text));
    assert!(words::words(text).all(|word| !text[word].is_empty()));
}

/// Each NUL stands for the start of a comment.
pub fn suppression(text: &str) {
    let text = text.replace('\0', "<!-- voicegate-disable");
    let script = checked(&format!("{HEAD}{text}\nGo!"));
    audit(&script, None);
}

/// A profile's markdown, and its fingerprint.
pub fn profile(text: &str) {
    let written = sections::with_section(text, "measured", "One line.\n");
    assert!(text.lines().count() <= written.lines().count() || text.contains("<!--"));
    let part = || Some(text.to_owned());
    let profile = Some(Profile::new(
        Default::default(),
        part(),
        part(),
        None,
        Fingerprint::from_json(text).ok(),
    ));
    let setup = Arc::new(Setup::new(Settings::default(), profile));
    analyze(
        format!("{text}\n\n{}", "We delve into it, and it is a testament. ".repeat(10)),
        &setup,
        None,
    )
    .voice_match();
}

/// A model's reply as text, then as the strings of an answer that fits each gate's schema.
pub fn reply(text: &str) {
    crate::judge::json_in(text).ok();
    let owned = text.to_owned();
    let judge = ScriptedJudge::new(move |question| {
        Ok(fill(&question.schema.to_json(), &owned, &Cell::new(0)))
    });
    let script =
        checked(&format!("{HEAD}## Beat 1\n\nWood can't help but move. I *glue* it — twice.\n"));
    audit(&script, Some(&judge.judge()));
}

fn fill(schema: &Value, text: &str, used: &Cell<usize>) -> Value {
    let line = || text.lines().cycle().nth(used.replace(used.get() + 1)).unwrap_or("");
    match (schema["type"].as_str(), schema["properties"].as_object()) {
        _ if schema["enum"].is_array() => schema["enum"][0].clone(),
        (_, Some(fields)) => {
            fields.iter().map(|(name, it)| (name.clone(), fill(it, text, used))).collect()
        }
        (Some("array"), _) => json!([fill(&schema["items"], text, used)]),
        (Some("string"), _) => json!(line()),
        (Some("boolean"), _) => json!(line().len() % 2 == 0),
        _ => json!(1),
    }
}

fn checked(text: &str) -> Analysis {
    let analysis = analyze(text, &SETUP, None);
    check(&analysis);
    analysis
}

/// Slices or applies everything that an analysis points to.
fn check(analysis: &Analysis) {
    let document = &analysis.document;
    let (text, index) = (document.text.as_str(), LineIndex::new(&document.text));
    let is_sound = |span: Span| text.get(span.range()).is_some();
    for block in &document.blocks {
        let parts = document.own_prose(block).into_iter().chain(words::words(&block.text));
        assert!(parts.map(|part| block.source(part)).all(is_sound), "{block:?}");
    }
    assert!(document.beats.iter().all(|beat| is_sound(beat.span) && beat.span.covers(beat.label)));
    assert!(
        document.scaffolding.iter().map(|it| it.span).chain(document.close.iter()).all(is_sound)
    );
    assert!(document.sentences().all(|sentence| is_sound(sentence.span())));
    for finding in &analysis.findings {
        assert!(is_sound(finding.span), "{finding:?}");
        index.locate(finding.span.end);
        apply_edits(text, &[ignore_here(document, finding)]);
        fixes(analysis, finding).iter().for_each(|fix| drop(apply_edits(text, &fix.edits)));
    }
}

/// An audit is refused or written, and once it is written a second run changes nothing.
fn audit(analysis: &Analysis, judge: Option<&crate::judge::Judge>) {
    let options = Options { force: true, ..Options::default() };
    let running = audit::run(analysis, audit::World::of_judge(judge), options, |_| {});
    let Ok(outcome) = block_on(running) else { return };
    let Ok(edits) = outcome.edits(analysis) else { return };
    let after = checked(&apply_edits(&analysis.document.text, &edits));
    assert_eq!(after.document.words(), analysis.document.words());
    assert_eq!(crate::analysis::Standing::of(&after).audit, crate::analysis::AuditState::Current);
    assert_eq!(outcome.edits(&after).expect("an audit that was written can be written again"), []);
}
