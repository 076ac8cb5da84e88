use std::sync::Arc;

use crate::analysis::{Analysis, analyze};
use crate::document::Kind;
use crate::fixes::{fix_all, fixes};
use crate::rules::{Finding, RuleId};
use crate::text::apply_edits;

const LABELLED: &str = "## Beat 1\n\n**VO:** Oak is slow to dry, and I am slower still at sawing it.\n\n\
    ## Beat 2\n\n**VO:** We stack it in the barn for a whole year and forget about it there.\n\n";
const PLAIN: &str = "## Beat 1\n\nOak is slow to dry.\n\n## Beat 2\n\nWe stack it in the barn.\n\n";
const REEL: &str = "**HOOK (0-4s):**\nOak lies to you.\n\n**OUTRO (4-9s):**\nLet it dry first.\n";

fn script(body: &str) -> Analysis {
    analyze(format!("---\npillar_primary: 3\n---\n{body}"), &Arc::default(), None)
}

fn of_rule(analysis: &Analysis, rule: RuleId) -> Vec<&Finding> {
    analysis.findings.iter().filter(|it| it.rule.is(rule)).collect()
}

fn unread(analysis: &Analysis) -> Vec<&str> {
    let found = of_rule(analysis, RuleId::AUDIT_UNREAD_TEXT).into_iter();
    found.map(|it| &analysis.document.text[it.span]).collect()
}

/// After each fix of the first warning: what is still in doubt, and how many errors there are.
fn settled(analysis: &Analysis) -> Vec<(String, usize, usize)> {
    let offered = fixes(analysis, of_rule(analysis, RuleId::AUDIT_UNREAD_TEXT)[0]);
    let after = offered.into_iter().map(|fix| {
        assert!(!fix.is_safe);
        let after =
            analyze(apply_edits(&analysis.document.text, &fix.edits), &analysis.setup, None);
        let errors =
            after.findings.iter().filter(|it| it.severity == crate::rules::Severity::Error);
        (fix.title, unread(&after).len(), errors.count())
    });
    after.collect()
}

fn both(errors_if_spoken: usize) -> [(String, usize, usize); 2] {
    [("This is spoken".into(), 0, errors_if_spoken), ("This is a note".into(), 0, 0)]
}

#[test]
fn a_gates_hit_in_an_inferred_line_is_a_warning_that_either_fix_settles() {
    for (body, words) in [
        (format!("{LABELLED}The joint is seamless.\n"), "seamless"),
        (format!("{LABELLED}*Ash* is **seamless.**\r\n"), "seamless"),
        (format!("{LABELLED}Die Fuge ist nahtlos.\n"), "nahtlos"),
        (format!("{LABELLED}Preorder the bench today.\n"), "Preorder"),
        (format!("{LABELLED}Ash bends — oak breaks.\n"), "—"),
        (format!("{LABELLED}**Open source:** The plan is seamless.\n"), "seamless"),
        (format!("{LABELLED}```\nThe joint is seamless.\n```\n"), "seamless"),
        (format!("The joint is seamless.\n\n{PLAIN}"), "seamless"),
        (format!("{PLAIN}Zoom in, the joint is seamless.\n"), "seamless"),
        (format!("{PLAIN}Note: slow down.\nThe joint is seamless.\n"), "seamless"),
    ] {
        let analysis = script(&body);
        assert_eq!(unread(&analysis), [words], "{body}");
        assert_eq!(fix_all(&analysis).1, 0, "{body}");
        assert_eq!(settled(&analysis), both(1), "{body}");
    }
}

#[test]
fn what_is_marked_or_is_no_sentence_or_is_silenced_gets_no_warning() {
    for note in [
        "[A seamless pan over the stack.]",
        "**Visual:** The joint is seamless.",
        "Note to self: the joint is seamless.",
        "The joint is seamless. <!-- this is a note -->",
        "The joint is seamless. <!-- voicegate-disable-line gate1 -->",
        "Ada Brandt said, \"The joint is seamless.\" [nods]",
        "Cut to the seamless joint.",
        "- Timber — oak, ash and elm",
        "## Production notes\n\nThe cut has to be seamless.",
    ] {
        assert_eq!(unread(&script(&format!("{LABELLED}{note}\n"))), [""; 0], "{note}");
    }
    assert_eq!(unread(&script(&format!("Preorder the timber first.\n\n{PLAIN}"))), [""; 0]);
}

#[test]
fn a_convention_that_sets_much_aside_is_in_doubt() {
    let first = "The barn stands on a hill. Wind goes through the loft.";
    let body = LABELLED.replace("## Beat 2", &format!("{first}\n\n## Beat 2"));
    let analysis =
        script(&format!("{body}By spring the boards have lost a third of their weight.\n"));
    assert_eq!(unread(&analysis), [first]);
    assert_eq!(settled(&analysis), both(0));
}

#[test]
fn a_dropped_last_section_may_be_the_close() {
    let analysis =
        script(&format!("{PLAIN}## And that is that\n\nThe bench is done.\n\nIt holds.\n"));
    assert_eq!(unread(&analysis), ["And that is that"]);
    assert!(crate::analysis::Standing::of(&analysis).doubts.is_empty());
    assert_eq!(settled(&analysis), both(0));
    assert_eq!(unread(&script(&format!("{PLAIN}## Props\n\nThe bench is done.\n"))), [""; 0]);
}

#[test]
fn a_real_sign_of_a_script_is_never_silent() {
    let notes =
        |subject: &str| format!("{subject} the sawmill at noon on every weekday. ").repeat(80);
    for text in [
        format!("# A guide to oak\n\n{REEL}"),
        format!("{REEL}\n## Research\n\n{}", notes("A lorry leaves")),
        format!("## 0:00-0:05\n\nOak.\n\n## 0:05-0:09\n\nAsh.\n\n## Diary\n\n{}", notes("I leave")),
        "[Wide shot of the barn]\n\nOak is slow.\n\n[Cut to the saw]\n\nSo am I.".to_owned(),
        "Oak is slow.\n\nThanks for watching.".to_owned(),
    ] {
        let analysis = analyze(&text, &Arc::default(), None);
        let is_hinted = of_rule(&analysis, RuleId::FRONTMATTER_MAYBE_SCRIPT).len() == 1;
        assert!(is_hinted || analysis.document.kind == Kind::Script, "{text}");
    }
}

#[test]
fn an_interview_or_a_bracket_in_a_sentence_is_no_sign_of_a_script() {
    let story = "The mill opened in spring and I have kept its books ever since. ".repeat(12);
    for text in [
        format!("{story}\n\n**AB:** I began early.\n\n**CD:** I came later.\n\n**AB:** I know."),
        "He kept [the logo] and sold [the old track] to a neighbour.".to_owned(),
    ] {
        let analysis = analyze(&text, &Arc::default(), None);
        assert_eq!(of_rule(&analysis, RuleId::FRONTMATTER_MAYBE_SCRIPT).len(), 0, "{text}");
    }
}

#[test]
fn a_comment_that_opens_inside_a_line_is_hidden_or_reported() {
    let hidden =
        script(&format!("{PLAIN}It dries. <!-- So seamless.\n\n# So seamless. --> It holds.\n"));
    assert_eq!(hidden.findings, []);
    assert_eq!(hidden.document.blocks.last().unwrap().text, "It dries. It holds.");
    for rest in ["", "\n\nIt holds. <!-- another -->"] {
        let open = script(&format!("{PLAIN}It dries. <!-- Ask Ada.{rest}\n"));
        assert_eq!(of_rule(&open, RuleId::AUDIT_HIDDEN_TEXT).len(), 1, "{rest}");
    }
    assert_eq!(script(&format!("{PLAIN}Type `<!--` or \\<!-- to start one.\n")).findings, []);
}
