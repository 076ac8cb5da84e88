use super::*;

/// Each passage as "speaker @ place: text", and "~" before one that follows a gap.
fn read(text: &str, format: Format) -> Vec<String> {
    let shown = |it: &Passage| {
        let speaker = it.speaker.as_deref().unwrap_or("");
        let place = it.place.map(|it| format!("@{it}")).unwrap_or_default();
        format!("{}{speaker}{place}: {}", if it.follows_gap { "~" } else { "" }, it.text)
    };
    let found = works(text, format).unwrap();
    assert_eq!(works(&text.replace('\n', "\r\n"), format).unwrap(), found, "with CRLF");
    assert_eq!(works(&text.replace(' ', "\u{a0}"), format).unwrap(), found, "with no-break spaces");
    found.iter().flat_map(|it| &it.passages).map(shown).collect()
}

fn named(text: &str, format: Format) -> Vec<String> {
    let name =
        |it: Work| format!("{} by {}", it.title.unwrap_or_default(), it.author.unwrap_or_default());
    works(text, format).unwrap().into_iter().map(name).collect()
}

#[test]
fn subtitles_are_read_in_every_form() {
    for text in [
        "1\n00:00:01,000 --> 00:00:03,000\n{\\an8}INES: I <i>never</i> rush\nthe dough.\n\n2\n00:00:03,000 --> 00:00:04,000\n\n\n3\n00:01:04,000 --> 00:01:06,000\n[door] Salt first.",
        "0:00:01.000 --> 0:00:03.000\nINES: I never rush the dough.\n0:01:04.000 --> 0:01:06.000\nSalt first.",
        "1\n00:00:01,000 --> 00:00:03,000\nINES: I never rush the dough.\n2\n00:01:04,000 --> 00:01:06,000\nSalt first.",
        "\u{feff}WEBVTT\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:03.000 line:0\n<v.loud INES>I never rush the dough.</v>\n\nNOTE mine\nand more\n\nsalt\n01:04.000 --> 01:06.000\nSalt&nbsp;first.\n",
        "0:00:01.000,0:00:03.000\n>> INES: I never rush the dough.\n\n0:01:04.000,0:01:06.000\nSalt first.\n",
        "[00:01.000 --> 00:03.000]  INES: I never rush the dough.\n[01:04.000 --> 01:06.000]  Salt first.\n",
        "[1.00s -> 3.00s] INES: I never rush the dough.\n[64.20 --> 66.00]  Salt first.\n",
    ] {
        for format in [Format::Subtitles, Format::Text] {
            let expected = ["INES@0:01: I never rush the dough.", "INES@1:04: Salt first."];
            assert_eq!(read(text, format), expected, "{text}");
        }
    }
}

fn cues(texts: &[&str]) -> String {
    let cue = |(at, text)| format!("00:00:0{at}.000 --> 00:00:09.000 align:start\n{text}\n\n");
    format!("WEBVTT\nKind: captions\n\n{}", texts.iter().enumerate().map(cue).collect::<String>())
}

#[test]
fn rolling_captions_give_each_word_once() {
    let said =
        |texts: &[&str]| transcript::markdown(&cues(texts), Format::Subtitles).unwrap().unwrap();
    let two_lines = [
        " \nso<00:00:01.500><c> today</c>",
        "so today\n ",
        "so today\nwe bake",
        " \n ",
        "we bake\nrye",
        "rye and spelt",
    ];
    assert_eq!(said(&two_lines).trim(), "so today we bake rye and spelt");
    assert_eq!(
        said(&["so today we", "today we bake rye", "bake rye and spelt"]).trim(),
        "so today we bake rye and spelt"
    );
    assert_eq!(
        said(&["Is it done?", "No.", "No.", "Not yet."]).trim(),
        "Is it done? No. No. Not yet."
    );
}

#[test]
fn a_colon_in_a_sentence_names_no_speaker() {
    let text =
        cues(&["We bake rye.", "The point is: it keeps.", "Spelt: it does not.", "So we wait."]);
    assert_eq!(
        read(&text, Format::Subtitles)[1..3],
        ["@0:01: The point is: it keeps.", "@0:02: Spelt: it does not."]
    );
    let text = cues(&["Ines Brandt: Hello.", "tom: Hi.", "Speaker 2: Yes."]);
    assert_eq!(
        read(&text, Format::Subtitles),
        ["Ines Brandt@0:00: Hello.", "tom@0:01: Hi.", "@0:02: Yes."]
    );
}

#[test]
fn a_voice_with_no_name_is_not_the_last_speaker() {
    let text = cues(&["- INES: It keeps.\n- Does it?", ">> TOM: No. >> Yes."]);
    let expected = ["INES@0:00: It keeps.", "@0:00: Does it?", "TOM@0:01: No.", "@0:01: Yes."];
    assert_eq!(read(&text, Format::Subtitles), expected);
}

#[test]
fn what_is_broken_is_refused_with_its_cause() {
    let cause = |text: &str, format| works(text, format).unwrap_err().to_string();
    assert!(cause("1\n00:01 --> soon\nHello.\n", Format::Subtitles).contains("line 2"));
    assert!(cause("Hello.\n", Format::Subtitles).contains("no times"));
    assert!(cause("a,b\n1,2\n", Format::Table).contains("Highlight"));
    assert!(cause("{\"results\": [", Format::Json).contains("not valid"));
    assert!(cause("{\"name\": 1}", Format::Json).contains("neither"));
}

#[test]
fn transcripts_keep_their_speakers_and_times() {
    for text in [
        "SUMMARY KEYWORDS\nrye, salt\n\nInes Brandt  0:02  \nRye keeps.\n\nTom Marsh  1:02:10\nHow long?\n\nTranscribed by https://otter.ai\n",
        "**Ines Brandt** 0:02\nRye keeps.\n\n**Tom Marsh** 1:02:10 How long?\n",
        "## [00:00:00] Intro\n\n[00:00:02] **Ines Brandt:** Rye keeps. \\[laughter\\]\n\n[01:02:10] **Tom Marsh:** How long?\n",
        "Ines Brandt (00:02):\nRye keeps.\n\nTom Marsh (01:02:10):\nHow long?\n\n## Summary\n\nRye lasts for ever.\n",
        "**Ines Brandt:** [00:00:02] Rye keeps.\n\nMy note: it does not.\n\n**Tom Marsh:** [01:02:10] How long?\n",
    ] {
        let expected = ["Ines Brandt@0:02: Rye keeps.", "Tom Marsh@1:02:10: How long?"];
        assert_eq!(read(text, Format::Text), expected, "{text}");
    }
    let table = "| Time | Words |\n| --- | --- |\n| 0:02 | INES: Rye ~~never~~ keeps. |\n| 0:09 | TOM: Yes. |\n";
    assert_eq!(read(table, Format::Text), ["INES@0:02: Rye keeps.", "TOM@0:09: Yes."]);
    let untimed = "**Ines:** Rye keeps.\n\nFor a week.\n\n**Tom:** Really?\n";
    assert_eq!(
        read(untimed, Format::Text),
        ["Ines: Rye keeps.", "Ines: For a week.", "Tom: Really?"]
    );
}

#[test]
fn a_transcript_copied_from_youtube_loses_its_chapters() {
    for text in [
        "Intro\n0:00\nrye keeps\n0:03\nfor a week\nThe crust\n1:03\nor two\n",
        "Intro\n0:00\trye keeps\n0:03\tfor a week\nThe crust\n1:03\tor two\n",
        "Chapter 1: Intro\n0:000 secondsrye keeps\n0:033 secondsfor a week\nChapter 2: Crust\n1:031 minute, 3 secondsor two\n",
    ] {
        assert_eq!(
            read(text, Format::Text),
            ["@0:00: rye keeps", "@0:03: for a week", "@1:03: or two"],
            "{text}"
        );
    }
}

#[test]
fn an_article_is_its_paragraphs() {
    let text = "---\nauthor: Ines Brandt\n---\n# Crumb\n\nRye _keeps_, as\n[I said](https://example.org). %%Does it?%%\n\n\
        **Salt:** add it late.\n\n**Water:** add it cold.\n\n> [!note]\n> I doubt this.\n";
    assert_eq!(
        read(text, Format::Text),
        [": Crumb", ": Rye keeps, as I said.", ": Salt: add it late.", ": Water: add it cold."]
    );
    assert_eq!(named(text, Format::Text), ["Crumb by Ines Brandt"]);
    let book = "Title: Crumb\nAuthor: Ines Brandt\n*** START OF THE PROJECT GUTENBERG EBOOK ***\nRye keeps.\n*** END OF THE PROJECT GUTENBERG EBOOK ***\nThe licence.\n";
    assert_eq!(
        (read(book, Format::Text), named(book, Format::Text)),
        (vec![": Rye keeps.".into()], vec!["Crumb by Ines Brandt".into()])
    );
}

#[test]
fn a_kindles_list_of_authors_may_end_in_its_separator() {
    let text = "Crumb (Ines Brandt;)\n- Your Highlight on page 3 | Added today\n\nRye keeps.\n==========\n";
    assert_eq!(named(text, Format::Text), ["Crumb by Ines Brandt"]);
}

#[test]
fn a_link_in_show_notes_gives_the_transcript_no_time() {
    let turns =
        "**Ines:** Rye keeps.\n\n**Tom:** Why?\n\n**Ines:** It is sour.\n\n**Tom:** I see.\n";
    let text = format!("- [Crumb Bakery](https://example.org) [45:56]\n\n{turns}");
    assert_eq!(read(&text, Format::Text).last().unwrap(), "Tom: I see.");
}

#[test]
fn of_kindle_clippings_only_highlights_count() {
    let clipping = |facts: &str, text: &str| {
        format!(
            "\u{feff}Crumb (2nd edition) (Brandt, Ines)\n- {facts} | Added on Monday\n\n{text}\n==========\n"
        )
    };
    let text = [
        clipping("Your Highlight on page 3 | location 45-46", "Rye keeps."),
        clipping("Your Note on page 3 | location 46", "I doubt it."),
        clipping("Ihre Notiz bei Position 46", "Wirklich?"),
        clipping("Ihr Lesezeichen bei Position 50", ""),
        clipping(
            "Your Highlight at location 60-61",
            " <You have reached the clipping limit for this item>",
        ),
        clipping("Ihre Markierung bei Position 70-71", "Salt comes"),
        clipping("Ihre Markierung bei Position 71-72", "last of all."),
    ]
    .concat();
    assert_eq!(
        read(&text, Format::Text),
        ["@page 3: Rye keeps.", "~@location 70: Salt comes", "@location 71: last of all."]
    );
    assert_eq!(named(&text, Format::Text), ["Crumb (2nd edition) by Ines Brandt"]);
}

#[test]
fn readwise_gives_the_same_from_each_export() {
    let markdown = "# Crumb\n\n## Metadata\n- Author: [[Ines Brandt]]\n- Summary: Rye is immortal.\n\n## Highlights\n\
        - Rye **keeps**. ([Location 12](https://example.org/12)) ^rw1\n    - Note: I doubt it.\n      Very much.\n\nA thought of mine.\n\n\
        ## New highlights added May 4\n- Salt comes last.\n    - Tags: [[salt]]\n";
    let table = "Highlight,Book Title,Book Author,Note,Location Type,Location\nRye **keeps**.,Crumb,Ines Brandt,I doubt it.,location,12\nSalt comes last.,Crumb,Ines Brandt,,location,#DIV/0!\n";
    let json = r#"{"results": [{"title": "Crumb", "author": "Ines Brandt", "summary": "Rye is immortal.", "highlights": [
        {"text": "Rye keeps.", "note": "I doubt it.", "location": "12", "location_type": "location"}, {"text": "Salt comes last."}]}]}"#;
    for (text, format) in [(markdown, Format::Text), (table, Format::Table), (json, Format::Json)] {
        assert_eq!(
            read(text, format),
            ["@location 12: Rye keeps.", "~: Salt comes last."],
            "{text}"
        );
        assert_eq!(named(text, format), ["Crumb by Ines Brandt"]);
    }
}

#[test]
fn of_a_snip_only_the_transcript_is_speech() {
    let snipd = "# Crumb\n\n## Snips\n\n### [Rye](https://example.org/1)\n\n🎧 11:42 - 12:30 (00:48)\n\n- Rye is immortal.\n\n#### 💬 Quote\n\n> Rye lasts.\n\n\
        #### 📚 Transcript\n\n**Ines Brandt:** Rye keeps.\n\n**Speaker 2:** How long?\n\n---\n\nCreated with Snipd\n";
    let readwise = "title:: Crumb\n\n- Highlights first synced by [[Readwise]]\n\t- Rye\n\t  Key takeaways:\n\t  - Rye is immortal.\n\t  \n\t  Transcript:\n\
        \t  Ines Brandt\n\t  Rye keeps.\n\t  Speaker 2\n\t  How long? ([Time 0:11:42](https://example.org/1))\n\t\t- **Note:** Mine.\n\
        \t- Salt\n\t  Summary:\n\t  Salt is good. ([Time 0:20:00](https://example.org/2))\n";
    for text in [snipd, readwise] {
        assert_eq!(
            read(text, Format::Text),
            ["Ines Brandt@11:42: Rye keeps.", "@11:42: How long?"],
            "{text}"
        );
    }
}

#[test]
fn annotations_lose_their_readers_comments() {
    let zotero = "# Annotations\n\n“Rye “keeps” well.” ([Brandt, 2024, p. 3](zotero://select/a)) ([pdf](zotero://open-pdf/b)) I say “no”.\n\nMine alone.\n";
    assert_eq!(read(zotero, Format::Text), ["@page 3: Rye “keeps” well."]);
    assert_eq!(named(zotero, Format::Text), ["Brandt, 2024 by Brandt"]);
    for (text, format) in [
        (
            "# Crumb\n## Page Notes\n- Mine.\n## Highlights\n* Rye keeps. — [Updated on 2025-03-04](https://hyp.is/a) — Group: #Public\n    * Annotation: Mine.\n",
            Format::Text,
        ),
        (
            "Crumb\n\nAnnotation 1:\nCreated at: 2025\nAuthor: me\nQuote: \"Rye keeps.\"\nComment: Mine.\n",
            Format::Text,
        ),
        (
            "Created at,Author,Group,Quote/description,Comment\n2025,me,Public,Rye keeps.,Mine\n",
            Format::Table,
        ),
        (
            r#"{"annotations": [{"text": "Mine.", "target": [{"selector": [{"exact": "Rye keeps.", "prefix": "So "}]}]}]}"#,
            Format::Json,
        ),
    ] {
        assert_eq!(read(text, format), [": Rye keeps."], "{text}");
    }
}

#[test]
fn a_transcript_in_json_gives_its_words_once() {
    for text in [
        r#"{"text": " Rye keeps.", "segments": [{"start": 62.5, "text": " Rye keeps."}]}"#,
        r#"{"text": "Rye keeps.", "utterances": [{"start": 62500, "speaker": "A", "text": "Rye keeps."}]}"#,
        r#"{"segments": [{"startTime": "62.5", "speaker": "SPEAKER_00", "body": "Rye keeps."}]}"#,
    ] {
        assert_eq!(read(text, Format::Json), ["@1:02: Rye keeps."]);
    }
}
