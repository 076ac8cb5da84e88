//! What holds for any text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Parser, Tag};

use crate::analysis::suppression::ignore_here;
use crate::document::markdown::OPTIONS;
use crate::fixes::{fix_all, fixes};
use crate::rules::Gate;
use crate::rules::testing::analysis;
use crate::text::{Span, apply_edits, with_plain_line_ends};

const HEAD: &str =
    "---\npillar_primary: 2\nsources:\n  - text_excerpt: a seamless joint — at last!\n---\n\n";

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "We leverage old tools", "an AI-powered saw", "a seamless fit", "ein nahtloser Schnitt", "Köln 🚲",
    "Here's the thing: ", "Let me break this down. ", "it is not a desk. It's a habit", "the glue held",
    "a seamless joint — at last!", "a seamless weld — at last!", "Ada said *\"so seamless!\"*", "Sign up",
    "`seamless!`", "[a seamless link](x.md)", "**An AI-powered** lamp", "*seamless*", "**Wow!**", "&amp;",
    " ", " ", " ", ". ", ". ", "! ", "?! ", ", ", " — ", "—", " -- ", "\\!", "[pause]", "**VO:** ", "\"",
    "\n", "\r\n", "\n\n", "\n\n", "\r\r", "\n\n- ", "\n  ", "\n\n> ", "\n\n    ", "\n\n## Beat 2\n\n",
    "\n\n## Notes\n\n", "\n```\n", "\n\n<!--\n\n", " --> ", "<!-- voicegate-disable-line -->",
];

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

fn body() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..24).prop_map(|pieces| pieces.concat())
}

/// Each code span and fenced block, as one parse of the whole text finds them.
fn code(text: &str) -> Vec<Span> {
    let body = with_plain_line_ends(&text[HEAD.len()..]);
    let is_code = |event: &Event| {
        matches!(event, Event::Code(_))
            || matches!(event, Event::Start(Tag::CodeBlock(kind)) if kind.is_fenced())
    };
    let events = Parser::new_ext(&body, OPTIONS).into_offset_iter();
    events
        .filter(|(event, _)| is_code(event))
        .map(|(_, range)| Span::from(range).shifted(HEAD.len()))
        .collect()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_incremental_analysis_equals_a_fresh_one(start in body(), edits in prop::collection::vec((any::<u16>(), 0..30usize, body()), 1..5)) {
        let mut text = format!("{HEAD}{start}");
        let mut analyzer = analysis("").analyzer();
        for (at, length, typed) in edits {
            analyzer.analyze(text.clone());
            let span = Span::at(usize::from(at) % (text.len() + 1)).widened(length / 2, &text);
            text.replace_range(span.range(), &typed[..typed.floor_char_boundary(40)]);
            let (reused, fresh) = (analyzer.analyze(text.clone()), analysis(&text));
            prop_assert_eq!((reused.document, reused.findings), (fresh.document, fresh.findings));
        }
    }

    #[test]
    fn safe_fixes_converge(body in body()) {
        if let (Some(mended), _) = fix_all(&analysis(&format!("{HEAD}{body}"))) {
            prop_assert_eq!(fix_all(&mended).1, 0);
        }
    }

    #[test]
    fn no_fix_but_the_restore_touches_a_quote_or_code(body in body()) {
        let found = analysis(&format!("{HEAD}{body}"));
        let guarded: Vec<Span> = code(&found.document.text).into_iter().chain(found.document.protected.iter()).collect();
        // A correction stands in the fence whose line it settles.
        let is_exempt = |rule: &crate::rules::Rule| rule.gate() == Some(Gate::Quotes) || rule.is(crate::rules::RuleId::AUDIT_UNREAD_TEXT);
        for finding in found.findings.iter().filter(|it| !is_exempt(&it.rule)) {
            for edit in fixes(&found, finding).into_iter().flat_map(|fix| fix.edits) {
                prop_assert!(!guarded.iter().any(|span| span.overlaps(edit.span)), "{edit:?}");
            }
        }
    }

    #[test]
    fn ignoring_a_finding_silences_it_and_changes_no_prose(body in body()) {
        let found = analysis(&format!("{HEAD}{body}"));
        for finding in found.findings.iter().filter(|it| it.rule.gate().is_some()) {
            let after = analysis(&apply_edits(&found.document.text, &[ignore_here(&found.document, finding)]));
            prop_assert!(after.findings.len() < found.findings.len(), "{:?}", after.document.text);
            prop_assert_eq!(after.document.words(), found.document.words(), "{:?}", after.document.text);
        }
    }
}
