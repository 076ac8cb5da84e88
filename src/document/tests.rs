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
        **Visuals:**\n\n- a map\n- a road\n\nMy six.\n\n\
        ## Production notes\n\nNone.\n\n### More\n\nNone.\n\n## Caption\n\nSeven";
    assert_eq!(prose(script), ["One.", "Two.", "Three", "Four.", "My six.", "Seven"]);
    assert_eq!(parse(script).words(), 8);
    assert_eq!(parse(script).beats[0].spoken_words, 6);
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

#[test]
fn the_syntax_of_a_dialect_is_no_prose() {
    for (text, expected) in [
        ("import Vice from './vice'\nexport const jaw = 4\n\nOne.", "One."),
        ("{/* first\n\nsecond */}\n\nOne {/* third */} two.", "One two."),
        ("<Clip size={{ w: 4 }}\n  onEnd={() => next} />\n\nOne {props.name} two.", "One|two."),
        (
            "{{< highlight go >}}\nif a {\n\n}\n{{< /highlight >}}\n\n{{< clip\n  src=\"a\"\n>}}\nOne.",
            "One.",
        ),
        ("{% comment %}\nlater\n{% endcomment %}\nOne [two]({% link a.md %}).", "One two."),
        ("::: {.box #saw}\nOne [two]{.smallcaps}.\n:::", "One two."),
        ("One $a! = b$ two, for $5 or $10.\n\n$$\nx!\n\ny\n$$", "One|two, for $5 or $10."),
        ("One ==two==.[^a] Three. ^block-7", "One two. Three."),
        ("One #tag/inner two %% mine\n\nstill mine %% three.", "One|two three."),
        (
            "See joinery.studio or vice.tools. It held.then it broke.",
            "See|or|. It held.then it broke.",
        ),
        ("<div>Gr&uuml;&szlig;e &amp; <q>mehr</q> &nosuch;</div>", "Grüße &|&nosuch;"),
        ("`%%` One. `{/*` Two.\n\n```\n%%\n```\n\n%%\n\nThree.", "One.|Two.|%%|Three."),
        ("A hand-\nmade box, its in-\nand outside.", "A hand-made box, its in- and outside."),
    ] {
        assert_eq!(prose(text).join("|"), expected, "{text}");
    }
}

#[test]
fn a_word_processor_changes_nothing_that_is_read() {
    let text = "---\nsources:\n  - text_excerpt: Wood moves.\n---\n## Beat 1\n\n- Ada said \"Wood moves.\" Handmade.";
    for (plain, odd) in [
        ("---\nsources", "\u{200b}---\nsources"),
        ("---\nsources", "\n<!-- draft 2 -->\n---\nsources"),
        ("  - text", "\u{a0}\u{a0}-\u{a0}text"),
        ("excerpt: Wood", "excerpt:\u{a0}Wo\u{ad}od"),
        ("## ", "\u{200b}##\u{a0}"),
        ("- Ada", "-\u{a0}Ada"),
        ("\"Wood", "\"Wo\u{ad}od"),
        ("Handmade", "Hand\u{200b}made"),
    ] {
        let document = parse(&text.replace(plain, odd));
        let read = (
            document.beats.len(),
            document.sources[0].places().len(),
            document.blocks[1].text.as_str(),
        );
        assert_eq!(read, (1, 1, "Ada said \"Wood moves.\" Handmade."), "{odd:?}");
    }
}

#[test]
fn a_fence_or_comment_that_hides_the_rest_is_noticed() {
    for text in [
        "One.\n\n```\n\nTwo.",
        "One.\n\n<!--\n\nTwo.",
        "```\n\nTwo.\n\n```sh\nls\n```",
        "<!-- a\n\nTwo.\n\n<!-- b -->",
    ] {
        assert!(parse(text).unclosed.is_some(), "{text}");
    }
    for text in [
        "```\nOne.\n\nTwo.\n```",
        "````\n```sh\nls\n```\n````",
        "<!-- a\n\nb -->",
        "- ```\n  a\n  ```",
    ] {
        assert_eq!(parse(text).unclosed, None, "{text}");
    }
}

#[test]
fn a_long_run_of_lines_is_cut_only_where_nothing_is_open() {
    let filler =
        "The glue has to dry overnight.\nSo we sweep the floor and go home early.\n".repeat(60);
    for (middle, whole) in [
        ("This is not a shed here.\nIt is a studio.\n", "This is not a shed here. It is a studio."),
        ("Ada said \"Wait a moment.\nThen look.\"\n", "\"Wait a moment. Then look.\""),
        ("Wait. <!-- for me alone.\nAnd this. -->Then look.\n", "Wait. Then look."),
        (
            "Wait. %% for me, not you\nAnd this is private too.\nAlso. %% Then look.\n",
            "Wait. Then look.",
        ),
    ] {
        let document = parse(&format!("{filler}{middle}{filler}"));
        assert!(document.blocks.len() > 20);
        assert!(document.blocks.iter().any(|block| block.text.contains(whole)), "{middle}");
    }
    let inches = parse(&"The board is 14\" wide, so we sweep the shed and go home.\n".repeat(100));
    assert!(inches.blocks.len() > 20);
    let list = parse(&"- The glue has to dry, so we leave early.\nIt goes on here.\n".repeat(100));
    assert!(
        list.blocks.len() == 100 && list.blocks.iter().all(|it| it.kind == BlockKind::ListItem)
    );
}

#[test]
fn a_quotation_is_someone_elses_by_a_verb_a_credit_or_a_link() {
    let borrowed = |body: &str| {
        let quotes = parse(&format!("## Beat 1\n\n{body}")).attributed_quotes;
        quotes
            .first()
            .map(|it| (it.words.clone(), it.speaker.clone().map(|it| it.0).unwrap_or_default()))
    };
    for (body, speaker) in [
        ("As Ada Brandt once said, \"Wood moves.\"", "Ada Brandt"),
        ("Ada Brandt said: \"Wood moves.\"", "Ada Brandt"),
        ("\"Wood moves.\" — Ada Brandt", "Ada Brandt"),
        ("„Wood moves.“, sagte Jonas Ohm.", "Jonas Ohm"),
        ("My teacher put it this way:\n\n> Wood moves.", ""),
        ("> Wood moves.\n>\n> — Ada Brandt, joiner", "Ada Brandt"),
        ("> [!quote] On seasons\n> Wood moves.", ""),
        ("[\"Wood moves.\"](https://example.org/talk)", ""),
        ("According to Ada, <q>Wood moves.</q>", "Ada"),
    ] {
        assert_eq!(borrowed(body), Some(("Wood moves.".to_owned(), speaker.to_owned())), "{body}");
    }
    for own in [
        "**Say:** \"Wood moves.\"",
        "Then say \"Wood moves.\"",
        "We always say \"Wood moves.\"",
        "\"Wood moves.\" (Show Logo)",
        "**Fabian:** *\"Wood moves.\"*",
        "Open the Dashboard:\n\n> \"Wood moves.\"",
    ] {
        assert_eq!(borrowed(own), None, "{own}");
    }
}

#[test]
fn a_callout_is_known_inside_deep_blockquotes() {
    let text = format!("## Beat 1\n\nSaid.\n\n{}[!note] Unsaid.\n", "> ".repeat(20_000));
    assert_eq!(Document::parse(text, ParseOptions::default()).words(), 1);
}

#[test]
fn what_an_export_leaves_in_a_file_is_no_prose() {
    for (text, expected) in [
        ("One ~~gone *too*~~ two, H~2~O.", "One two, H~2~O."),
        (
            "One {>>why?\n\nsay<<}{--gone --}{++two++} {~~old~>new~~} {==kept==}.",
            "One two new kept.",
        ),
        (
            "One.[a] Two\\[b\\].[[c]](#cmnt3)\n\n[a]Redo!\n[b]too flat\n\n[[c]](#cmnt_ref3)Cut",
            "One. Two.",
        ),
        ("[t]he rest, [a] one", "[t]he rest, [a] one"),
        (
            "mood:: grim!\n- **due**:: May\n\nOne [by:: [[Ada]]] two (n:: 4) std::io.",
            "One two std::io.",
        ),
        (
            "A **bold **word,** another** and **a\nthird** or **more**.",
            "A bold word, another and a third or more.",
        ),
        ("One \\(a! \\cdot b\\) \\[x^2\\] two \\[to the bench\\].", "One|two [to the bench]."),
        ("𝗢𝗻𝗲 𝑡ℎ𝑎𝑡 𝟮.", "One that 2."),
        ("<empty-block/>\n## One\n</details>\n- *two*", "One|two"),
    ] {
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            assert_eq!(prose(&text).join("|"), expected, "{text}");
        }
    }
}

#[test]
fn a_fix_in_styled_letters_keeps_their_style() {
    let text = "A 𝗯𝗶𝗴 saw.";
    let edit = crate::text::Edit::replace(Span::new(2, 5), "Fine");
    let edit = parse(text).blocks[0].edit_source(text, &edit).unwrap();
    assert_eq!(crate::text::apply_edits(text, &[edit]), "A 𝗙𝗶𝗻𝗲 saw.");
}

#[test]
fn a_table_is_read_as_converters_write_it() {
    for table in [
        "| | |\n|-|-|\n| **Bild** | **Ton** |\n| A yard. | One. |\n| A keel. | Two. |",
        "<table><caption></caption>\n<tr><th>Visual</th><th>Audio</th></tr>\n<tr><td>A yard.</td><td><p>One.</p><p>Two.</p></td></tr></table>",
        "<table>\n<tr><td>\n\nVO\n\n</td><td>\n\nShot\n\n</td></tr>\n<tr><td>\n\nOne.\n\nTwo.\n\n</td><td>\n\nA yard.\n\n</td></tr>\n</table>",
    ] {
        assert_eq!(
            prose(&format!("## Beat 1\n\n{table}\n\n<aside>\nAsk Ada.\n</aside>")),
            ["One.", "Two."],
            "{table}"
        );
    }
}

#[test]
fn a_highlight_with_a_link_to_its_source_is_someone_elses() {
    for highlight in [
        "> Wood moves. ([Page 4](https://example.org/book))",
        "- Wood moves. ([Location 8](https://readwise.io/open/1))",
    ] {
        for head in ["", "## Beat 1\n\n"] {
            assert_eq!(
                prose(&format!("{head}{highlight}\n\nSo do I.")),
                ["So do I."],
                "{highlight}"
            );
        }
    }
    assert_eq!(prose("- I move. ([proof](https://example.org))"), ["I move. (proof)"]);
}
