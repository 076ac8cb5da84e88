use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::analysis::{AuditState, Standing};
use crate::document::ParseOptions;
use crate::rules::Finding;
use crate::rules::testing::analysis;
use crate::text::apply_edits;

const BODY: &str = "\n## Beat 1\n\nStay for the twist.\n\n## Beat 2\n\nWe went home.\n";

fn parse(text: &str) -> Document {
    Document::parse(text, ParseOptions::default())
}

fn record(document: &Document) -> Record {
    Record {
        seal: Seal::Version3(analysis(&document.text).fingerprint()),
        statuses: [Status::Passed; Gate::COUNT],
        lists_bait: false,
        reflection: Trace::None,
        model: Some("openai/m".into()),
        time: "2030-01-01T00:00:00Z".into(),
        violations: Vec::new(),
    }
}

/// The text with a passing audit, and a Gate 7 comment for each of `passages`.
fn audited(text: &str, passages: &[&str]) -> anyhow::Result<String> {
    let document = parse(text);
    let remark =
        |it: &&str| BeatComment { at: text.rfind(it).unwrap(), says: "Bait --> here.".into() };
    let remarks: Vec<BeatComment> = passages.iter().map(remark).collect();
    let edits = splice(&document, ParseOptions::default(), &record(&document), Some(&remarks))?;
    Ok(apply_edits(text, &edits))
}

fn state(text: &str) -> &'static str {
    match Standing::of(&analysis(text)).audit {
        AuditState::Current => "current",
        AuditState::Stale(_) => "stale",
        AuditState::Missing => "missing",
        AuditState::Elsewhere => "elsewhere",
    }
}

fn stale(text: &str) -> Option<Finding> {
    analysis(text).findings.into_iter().find(|it| it.rule.id == "audit/stale")
}

fn required(text: &str) -> Option<Finding> {
    let mut script = analysis(text);
    script.require_audit();
    script.findings.into_iter().find(|it| it.rule.group() == "audit")
}

#[test]
fn the_audit_has_the_ten_keys_in_order_and_its_run() {
    let text = audited(&format!("---\nzone: '07' # mine\n---\n{BODY}"), &[]).unwrap();
    let expected = format!(
        "---\nzone: '07' # mine\nvoice_safety:\n  cognitive_depth: true\n  banned_vocab_check: clean\n  \
         verbatim_quotes_unchanged: true\n  ends_on_promise: true\n  two_beat_present: true\n  \
         pillar_declared: true\n  tools_named_when_pillar_7: true\n  credibility_skin_in_game: true\n  \
         anti_patterns_l1_blocking: clean\n  anti_patterns_l2_warning: clean\nvoice_safety_run:\n  \
         version: 3\n  hash: xxh3-0f10605d813f2647\n  \
         grounds: xxh3-074eecdb-38d394c2-38d394c2-38d394c2\n  reflection: none\n  facts: true\n  model: \"openai/m\"\n  \
         time: \"2030-01-01T00:00:00Z\"\n  not_judged: []\n  violations: []\n---\n{BODY}"
    );
    assert_eq!(text, expected);
}

#[test]
fn only_the_writers_own_changes_make_it_stale() {
    let text = audited(BODY, &["twist"]).unwrap();
    let ignored = text.replace("home.", "home. <!-- voicegate-disable-line tell -->");
    let noted = text.replace("We went", "[Wide shot]\n\nWe\nwent") + "\n## Notes\n\nBuy tape.\n";
    for same in
        [&text, &ignored, &noted, &text.replace('\n', "\r\n"), &format!("\u{feff}{text}\n\n")]
    {
        assert_eq!((state(same), stale(same)), ("current", None));
    }
    let repillared = text.replacen("---\n", "---\npillar_primary: 7\n", 1);
    for (changed, cause) in [
        (text.replace("home", "out"), Change::Text),
        (text.replace("We went home.", "[We went home.]"), Change::Text),
        (repillared, Change::Keys),
        (text.replace("home.", "home. <!-- voicegate-disable-line gate7 -->"), Change::Silenced),
        (text.replacen("---\n", "---\n# voicegate-disable gate5\n", 1), Change::Silenced),
        (text.replace("version: 3", "version: 9"), Change::Format),
    ] {
        assert!(stale(&changed).unwrap().message.starts_with(cause.sentence()), "{changed}");
        assert_eq!(state(&changed), "stale");
        assert_eq!(&changed[stale(&changed).unwrap().span], RESULTS_KEY);
    }
}

#[test]
fn only_the_keys_that_a_gate_reads_make_it_stale() {
    let yaml = "status: idea\npillar_primary: 3\nsources:\n  - text_excerpt: We went home.\n";
    let text = audited(&format!("---\n{yaml}---\n{BODY}"), &[]).unwrap();
    for (old, new, expected) in [
        ("status: idea", "tags: [sea] # new\nstatus: filmed\npillar_secondary:", "current"),
        ("primary: 3", "primary: '3'", "current"),
        (":\n  - text_excerpt: We went home.", ": [{text_excerpt: \"We went home.\"}]", "current"),
        ("excerpt: We", "excerpt: They", "stale"),
        ("status: idea", "format: educational-talkinghead", "stale"),
        ("status: idea", "reflection: notes.md", "stale"),
        ("status: idea", "Quotes: [{text_excerpt: Gone.}]", "stale"),
    ] {
        assert_eq!(state(&text.replace(old, new)), expected, "{new}");
    }
}

#[test]
fn an_audit_of_version_1_stays_current_until_its_text_changes() {
    let text = include_str!("version-1.md");
    assert_eq!((state(text), stale(text)), ("current", None));
    assert_eq!(state(&text.replace("status: draft", "status: filmed")), "stale");
}

#[test]
fn an_audit_of_version_2_is_held_to_its_own_hash() {
    let text = include_str!("version-2.md");
    assert_eq!((state(text), stale(text)), ("current", None));
    assert_eq!(Standing::of(&analysis(text)).summary(), "all gates passed, 1 accepted");
    assert_eq!(state(&text.replace("ferry", "bus")), "stale");
    let lifted = text.replace("<!-- voicegate-disable gate7 -->\n", "");
    assert_eq!(Standing::of(&analysis(&lifted)).summary(), "failed: bait");
}

#[test]
fn results_with_no_run_are_shown_as_recorded_elsewhere() {
    let text = format!("---\nvoice_safety:\n  two_beat_present: false\n---\n{BODY}");
    assert_eq!((state(&text), stale(&text)), ("elsewhere", None));
    assert!(analysis(&text).explain_audit(Gate::TwoBeat).contains("failed, as recorded elsewhere"));
    assert!(required(&text).unwrap().message.contains("recorded elsewhere"));
}

#[test]
fn what_the_writer_added_to_the_audit_stays() {
    let run = "voice_safety_run:\n  model: \"a # b\"   # the slow one\n  by: Ana\n  violations:\n    \
        # ask Jo\n    - { rule: gate1/x, text: \"#1\" } # fine\n    - { rule: gate9/x, mine: yes }\n";
    for (yaml, kept) in [
        (
            "voice_safety: # mine\n    ok_by: Jo\n\n    cognitive_depth: false  # again\n    # last\n",
            &[
                "voice_safety: # mine\n",
                "    ok_by: Jo\n",
                "true  # again\n",
                "    # last\nvoice_safety_run",
            ][..],
        ),
        (
            "voice_safety: {ok_by: [Jo, Al], cognitive_depth: false, n: 1} # mine\n",
            &["  ok_by: [Jo, Al]\n", "  n: 1\n", "# mine"],
        ),
        ("voice_safety: ask Jo first\n", &["# ask Jo first\n"]),
        (
            run,
            &[
                "\"openai/m\"   # the slow one\n",
                "  by: Ana\n",
                "# ask Jo\n",
                "# fine\n",
                "mine: yes",
            ],
        ),
    ] {
        let remark = "<!-- voicegate: Gate 7 has it wrong -->";
        let text = audited(&format!("---\n{yaml}---\n{remark}\n{BODY}"), &[]).unwrap();
        assert!(kept.iter().all(|it| text.contains(it)) && text.contains(remark), "{text}");
        assert!(!text.contains("# b") && !text.contains("#1"), "{text}");
        assert_eq!((state(&text), audited(&text, &[]).unwrap()), ("current", text));
    }
}

#[test]
fn a_required_audit_is_present_current_and_complete() {
    let rule = |text: &str| required(text).map(|it| it.rule.id.clone()).unwrap_or_default();
    let text = audited(BODY, &[]).unwrap();
    assert_eq!([rule(&text), rule("Only a post.")], ["", ""]);
    assert_eq!(rule(BODY), "audit/missing");
    assert_eq!(rule(&text.replace("home", "out")), "audit/stale");
    assert_eq!(rule(&text.replace("not_judged: []", "not_judged: [gate7]")), "audit/not-judged");
    assert_eq!(
        rule(&text.replace("two_beat_present: true", "two_beat_present:")),
        "audit/not-judged"
    );
}

#[test]
fn the_comment_stands_above_its_beat_and_is_replaced_or_removed() {
    let first = audited(BODY, &["Stay", "twist"]).unwrap();
    assert!(first.contains("\n<!-- voicegate: Gate 7: Bait -› here. Bait -› here. -->\n## Beat 1"));
    let moved = audited(&first, &["home"]).unwrap();
    assert!(moved.matches("<!--").count() == 1 && moved.contains("-->\n## Beat 2"));
    assert_eq!(audited(&moved, &[]).unwrap(), audited(BODY, &[]).unwrap());
}

#[test]
fn a_comment_never_splits_a_table_or_parts_a_directive_from_its_line() {
    let table = "---\npillar_primary: 1\n---\n| a | b |\n|---|---|\n| **Beat 1** | Hi. |\n| **Beat 2** | Wait. |\n";
    assert!(audited(table, &["Wait"]).unwrap().contains("-->\n| a | b |"));
    let directed = "<!-- voicegate-disable-next-line -->\n**Beat 1:** Wait!\n";
    assert!(audited(directed, &["Wait"]).unwrap().ends_with(&format!("-->\n{directed}")));
}

#[test]
fn a_refusal_gives_its_reason() {
    for (yaml, reason) in [
        ("a: [1", "cannot be read"),
        ("{pillar_primary: 3}", "line of its own"),
        ("voice_safety: &old {a: 1}\ncopy: *old", "anchor"),
    ] {
        let refusal = audited(&format!("---\n{yaml}\n---\n{BODY}"), &[]).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

/// Pieces of frontmatter, each with whether it is an old audit that the new one replaces.
const YAML: [(&str, bool); 14] = [
    ("title: 'Öl 🫒'   # keep\n", false),
    ("\n", false),
    ("# a remark\n", false),
    ("tags: [b,\n  a]\n", false),
    ("list:\n- one\n- voice_safety: nested\n", false),
    ("kept: |+\n  text\n  voice_safety: inside\n\n", false),
    ("folded: >-\n  # no comment\n", false),
    ("\"quoted key\": 007\n", false),
    ("base: &base {x: 1}\nuse: *base\n", false),
    ("empty:\n", false),
    ("voice_safety:\n    cognitive_depth: false # old\n    other: [1]\n", true),
    ("'voice_safety': {a: 1,\n  b: 2}\n", true),
    ("voice_safety_run:\n- odd\n", true),
    ("voice_safety_run:\n", true),
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_splice_leaves_all_other_bytes_alone_or_refuses(
        pieces in proptest::sample::subsequence(YAML.to_vec(), 0..7).prop_shuffle(),
        line_end in proptest::sample::select(vec!["\n", "\r\n", "\r"]),
        mark in proptest::sample::select(vec!["", "\u{feff}"]),
        indent in proptest::sample::select(vec!["", "  "]),
        has_bait: bool,
    ) {
        // The audit takes its indent from the first key.
        let indent = if pieces.iter().any(|piece| piece.0.contains(':')) { indent } else { "" };
        let file = |with_old_audit: bool| {
            let kept = pieces.iter().filter(|piece| with_old_audit || !piece.1);
            let lines = kept.flat_map(|piece| piece.0.lines());
            let yaml: String = lines.flat_map(|line| [indent, line, "\n"]).collect();
            format!("{mark}---\n{yaml}---\n{BODY}").replace('\n', line_end)
        };
        let passages: &[&str] = if has_bait { &["twist"] } else { &[] };
        let Ok(after) = audited(&file(true), passages) else {
            // Nothing here is a reason to refuse but a key that is given twice.
            prop_assert!(parse(&file(true)).frontmatter_problem().is_some());
            return Ok(());
        };
        let mut in_audit = false;
        let is_the_writers = |line: &&str| {
            let line = line.strip_prefix(indent).unwrap_or(line);
            in_audit = line.trim_start_matches('\'').starts_with("voice_safety") || in_audit && line.starts_with("  ");
            !in_audit && !line.starts_with("<!-- voicegate")
        };
        let rest: Vec<&str> = after.split(line_end).filter(is_the_writers).collect();
        prop_assert_eq!(rest.join(line_end), file(false));
        prop_assert_eq!(state(&after), "current");
        prop_assert_eq!(audited(&after, passages).unwrap(), after);
    }
}
