use super::frontmatter::Frontmatter;
use super::*;

fn parse(text: &str) -> Document {
    Document::parse(text, ParseOptions::default())
}

fn prose(text: &str) -> Vec<String> {
    let document = parse(text);
    let own =
        |block| document.own_prose(block).into_iter().map(move |span| block.text[span].trim());
    document
        .blocks
        .iter()
        .flat_map(own)
        .filter(|text| !text.is_empty())
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_document_is_recognised_by_its_beats_or_its_keys() {
    for script in [
        "## BEAT 2: the turn",
        "**Beat**\n\nText.",
        "### 🎬 Beat #3 (0:10)",
        "Beat four\n---",
        "---\npillar_secondary: 2\n---",
        "---\nformat: educational-greenscreen\n---",
        "---\nsources:\n  - text_excerpt: Hi\n---",
        "---\nvoice_safety: [\n---",
    ] {
        assert_eq!(parse(script).kind, Kind::Script, "{script}");
    }
    for post in [
        "## Beat the heat",
        "**Beat** the eggs.",
        "## Beats",
        "```\n## Beat 1\n```",
        "---\nformat: essay\nsources: [a]\n---",
    ] {
        assert_eq!(parse(post).kind, Kind::Prose, "{post}");
    }
    assert_eq!(parse("---\nskills: [persona-voice]\n---\n## Beat 1").kind, Kind::Persona);
    assert_eq!(parse("---\nblind_spots: [a\n---").kind, Kind::Persona);
    let named = ParseOptions { beat_names: &["Szene".to_owned()], ..ParseOptions::default() };
    assert_eq!(Document::parse("## Szene 1", named).kind, Kind::Script);
}

#[test]
fn prose_is_what_a_reader_sees() {
    assert_eq!(prose("- One *two*\n  three&amp;\\*four\n"), ["One two three&*four"]);
    assert_eq!(
        prose("See [it](a.md), `x` and https://a.example/b. ![alt](c.png) End"),
        ["See it,", "and", ". End"]
    );
    assert_eq!(prose("![[clip.mp4]] [[Page|this page]] %% aside %% {{ tag }}"), ["this page"]);
    assert_eq!(prose("<div>\nIn a <b>box</b>.<style>a{}</style>\n</div>"), ["In a box."]);
    assert_eq!(prose("%%\nA\n\nB\n%%\n\n<!--\nC\n\nD\n--> E\n\n```\nF\n\nG\n```\n\nH"), ["E", "H"]);
    assert_eq!(
        prose("    It was *late*, and we\n    went home.\n\n    let x = 1;"),
        ["It was late, and we went home."]
    );
}

#[test]
fn in_a_script_only_what_the_audience_gets_counts() {
    let script = "## Beat 1 — HOOK (0:00–0:05)\n\n\
        [0:02] **MARA (softly):** One. [looks up] Two. *(beat)*\n\
        **B-roll:** the oven\n\
        [ON SCREEN: Three]\n\n\
        | Visual | VO |\n|---|---|\n| a desk | Four. |\n\n\
        > Five.\n\n— Ines Keller, 2019\n\n\
        **Visuals:**\n\n- a map\n- a road\n\nSix.\n\n\
        ## Production notes\n\nNone.\n\n### More\n\nNone.\n\n## Caption\n\nSeven";
    assert_eq!(prose(script), ["One.", "Two.", "Three", "Four.", "Six.", "Seven"]);
    assert_eq!(parse(script).words(), 7);
    assert_eq!(parse(script).beats[0].spoken_words, 5);
}

#[test]
fn a_beat_knows_how_long_its_timecode_allows() {
    let document = parse(
        "## Beat 1 (0:05--0:17)\n## Beat 2 - 0:17\n## Beat 3 [1:00]\n## Beat 4 (15s)\n**Beat 5** (20-28s)",
    );
    let seconds: Vec<_> = document.beats.iter().map(|beat| beat.seconds).collect();
    assert_eq!(seconds, [Some(12), Some(43), None, Some(15), Some(8)]);
}

#[test]
fn frontmatter_has_byte_spans_after_wide_characters() {
    let text = "\u{feff}---\r\ntitle: 🚲 Köln\r\npillar_primary: \"7\" # process\r\n---\r\n";
    let frontmatter = Frontmatter::parse(text).unwrap();
    let entry = frontmatter.entry("pillar_primary").unwrap();
    assert_eq!((&text[entry.key_span], &text[entry.node.span]), ("pillar_primary", "\"7\""));
}

#[test]
fn frontmatter_that_cannot_be_read_names_its_cause() {
    let cause = |yaml: &str| {
        parse(&format!("---\n{yaml}\n---\n")).frontmatter_problem().unwrap().cause.clone()
    };
    assert!(cause("a: 1\na: 2").contains("duplicate"));
    assert!(cause(&format!("a: {}", "x".repeat(1 << 20))).contains("limit of 1 MB"));
    assert!(cause(&format!("a: {}{}", "[".repeat(5000), "]".repeat(5000))).contains("limit"));
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    assert!(
        cause(&format!("a0: &a0 x\n{}", (1..12).map(level).collect::<String>())).contains("limit")
    );
    let unclosed = parse("---\npillar_primary: 3\n\nThe body.");
    assert!(unclosed.frontmatter_problem().unwrap().cause.contains("closing"));
    assert_eq!(unclosed.blocks[0].text, "The body.");
    assert_eq!(parse("---\nOnly a line.\n---\n").frontmatter, None);
}
