use super::*;
use crate::fixes::fixes;
use crate::judge::fill;
use crate::project::personas::check_neighbours;
use crate::rules::testing::{analysis, listed};
use crate::text::apply_edits;

const KIT: &str = "---\nprimary_concern: The recipe works.\nblind_spots: [style, length]\n\
    characteristic_objections: [\"how hot?\", \"how long?\", \"which pan?\"]\n\
    banned_phrases: [consider, think about, be aware of]\ntone_tags: [curt, kind]\n---\n\n\
    You cook along.\n";
const EXAMPLES: &str = "\n## Examples\n\n### Good (what you ship)\n\n\
    - target: Beat 1\n  claim: \"No heat is given.\"\n  evidence: \"Consider the onion.\"\n  \
    ask: \"Give the heat.\"  # never consider\n\
    - claim: No pan is named.\n  ask: Name the pan.\n\n### Bad\n\n\
    - claim: \"Consider the taste.\"\n  # Rejected: says nothing.\n";

fn changed(from: &str, to: &str) -> String {
    let text = format!("{KIT}{EXAMPLES}");
    assert!(text.contains(from), "{from}");
    text.replacen(from, to, 1)
}

#[track_caller]
fn expect(from: &str, to: &str, expected: &[&str]) {
    let text = changed(from, to);
    for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
        let found = listed(&analysis(&text))
            .into_iter()
            .map(|it| it.replace("persona/", "").replace('\r', ""));
        assert_eq!(found.collect::<Vec<_>>(), expected, "{to}");
    }
}

fn fixed(text: &str) -> String {
    let analysis = analysis(text);
    apply_edits(text, &fixes(&analysis, &analysis.findings[0])[0].edits)
}

#[test]
fn the_built_in_personas_and_the_template_pass_their_own_checks() {
    let folder = tempfile::tempdir().unwrap();
    let template = fill(TEMPLATE, &[("name", "new")]);
    for (number, text) in BUILT_IN.into_iter().chain([&*template, &changed("", "")]).enumerate() {
        let path = folder.path().join(format!("{number}.md"));
        std::fs::write(&path, text).unwrap();
        let mut analysis = analysis(text);
        check_neighbours(&mut analysis, &path);
        assert_eq!((analysis.document.kind, listed(&analysis)), (Kind::Persona, Vec::new()));
    }
}

#[test]
fn each_required_key_has_to_be_there_and_filled() {
    for line in KIT.lines().skip(1).take(4) {
        let key = line.split(':').next().unwrap();
        expect(&format!("{line}\n"), "", &["missing-key|---"]);
        for empty in ["", " []", " ''", " ['', ' ']"] {
            expect(line, &format!("{key}:{empty}"), &[&format!("empty-key|{key}")]);
        }
    }
    expect("[style, length]", "style, length", &["empty-key|blind_spots"]);
}

#[test]
fn lists_have_their_lengths() {
    let objections = "characteristic_objections";
    expect("\"which pan?\"", "\"How long\"", &[&format!("too-few-objections|{objections}")]);
    expect("\"which pan?\"", "a, b, one thing: why", &[]);
    expect("\"which pan?\"", "a, b, c, d", &[&format!("too-many-objections|{objections}")]);
    expect("style, length", "style", &["blind-spot-count|blind_spots"]);
    expect("style, length", "a, b, c, d", &[]);
    expect("style, length", "a, b, c, d, e", &["blind-spot-count|blind_spots"]);
    expect("curt, kind", "curt", &["tone-tag-count|tone_tags"]);
    expect("curt, kind", "a, b, c, d", &["tone-tag-count|tone_tags"]);
    expect("tone_tags: [curt, kind]\n", "", &[]);
}

#[test]
fn the_baseline_bans_are_expected_and_can_be_added() {
    expect("think about, ", "", &["missing-baseline-ban|banned_phrases"]);
    let bans = " [consider, think about, be aware of]";
    assert_eq!(fixed(&changed(bans, " [be aware of]")), changed(bans, bans));
    assert_eq!(fixed(&changed(bans, " be aware of")), changed(bans, bans));
    let listed = "\n  - consider\n  - think about\n  - be aware of";
    assert_eq!(fixed(&changed(bans, "\n  - be aware of")), changed(bans, listed));
}

#[test]
fn a_good_example_may_not_use_a_banned_phrase_in_its_own_words() {
    expect("Name the pan.", "Consider a pan.", &["banned-phrase-in-example|Consider"]);
    expect(
        "Name the pan.",
        ">\n    Think\n    about pans.",
        &["banned-phrase-in-example|Think\n    about"],
    );
    expect("Name the pan.\n", "Name a considerable pan.\n\nNeither says consider.\n", &[]);
}

#[test]
fn examples_are_counted_in_their_usual_layouts() {
    for layout in [
        "### Good\n```yaml\n- claim: a\n# b\n- claim: b\n```\n### Bad\n```yaml\n- claim: consider\n```",
        "**Good**\n\n- **Claim:** a\n- **Ask:** b\n\n- **Claim:** c\n- **Ask:** d\n\nBad:\n\n1. Consider it.",
        "### Good example 1\nclaim: a\n### Good example 2\nclaim: b\n### Bad example\nToo vague.",
        "### Good\n#### A bad start\nclaim: a\n#### The end\nclaim: b\n### Bad\nclaim: c",
    ] {
        expect(EXAMPLES, &format!("\n## Examples\n\n{layout}\n"), &[]);
    }
    expect(EXAMPLES, "", &["too-few-examples|---"]);
    expect(
        "- claim: No pan is named.\n  ask: Name the pan.\n",
        "",
        &["too-few-examples|## Examples"],
    );
    expect("### Bad", "## Bad habits", &["too-few-examples|## Examples"]);
}

#[test]
fn a_body_opens_with_values_and_not_a_role() {
    for role in [
        "You are a senior chef.",
        "You’re Ana, the editor.",
        "Act as a critic.",
        "Du bist eine Köchin.",
    ] {
        expect(
            "You cook along.",
            &format!("# Cook\n\n{role} Read on."),
            &[&format!("role-label|{role}")],
        );
    }
    for value in
        ["You are a little hungry.", "You are tired of fluff.", "You cook. You are a chef."]
    {
        expect("You cook along.", value, &[]);
    }
}

#[test]
fn fixes_add_a_key_or_section_to_fill_in() {
    let with_key = fixed(&changed("blind_spots: [style, length]\n", ""));
    assert_eq!(listed(&analysis(&with_key)), ["persona/empty-key|blind_spots"]);
    for lacking in [KIT.to_owned(), changed("### Bad", "## Other")] {
        let filled = fixed(&lacking).replace("\"\"", "Filled");
        assert_eq!(listed(&analysis(&filled)), [""; 0], "{filled}");
    }
}

#[test]
fn two_personas_in_a_folder_may_not_share_their_concern_or_an_objection() {
    let folder = tempfile::tempdir().unwrap();
    let shared_with = |other: &str| {
        std::fs::write(folder.path().join("other.md"), other).unwrap();
        let mut analysis = analysis(&changed("", ""));
        check_neighbours(&mut analysis, &folder.path().join("cook.md"));
        listed(&analysis)
    };
    let concern = shared_with("---\nprimary_concern: the recipe works\n---\n");
    assert_eq!(concern, ["persona/shared-concern|The recipe works."]);
    let objection = shared_with("---\ncharacteristic_objections: [How hot?, why]\n---\n");
    assert_eq!(objection, ["persona/shared-objection|\"how hot?\""]);
}

#[test]
fn a_persona_with_an_error_cannot_review() {
    let refusal = Persona::parse(&changed("The recipe works.", ""), "cook").unwrap_err();
    assert!(refusal.to_string().contains("`primary_concern` is empty"));
    assert_eq!(Persona::parse(KIT, "cook").unwrap().name, "cook");
}
