use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::document::{Document, ParseOptions, Parser, markdown};
use crate::text::Span;

/// A table, or several, of so many rows that they are parsed in pieces.
fn long_table() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    const HEADERS: &[&str] = &[
        "Voiceover | Visual\n--- | ---", "| Time | Speaker | Line |\r\n|:-|-|-:|", "| | |\n|-|-|",
        "| Text |\n|-|", "No | table",
    ];
    #[rustfmt::skip]
    const CELLS: &[&str] = &[
        "", "", "0:05", "VO", "Hook", "Wide shot of the yard, and then of the shed",
        "A seamless fit, as we had hoped all along — at last!", "**Ada** said \"wait", "`a \\| b`",
        "Köln 🚲<br>[pause]", "<!-- later -->",
    ];
    const BREAKS: &[&str] = &["\n", "\n%% aside %%\n", "\n## Beat 2\n", "\n| VO | Shot |\n|-|-|\n"];
    let row = (vec(select(CELLS), 1..5), any::<bool>()).prop_map(|(cells, is_framed)| {
        let cells = cells.join(" | ");
        if is_framed { format!("| {cells} |\n") } else { format!("{cells} |\n") }
    });
    let line = prop_oneof![150 => row, 1 => select(BREAKS).prop_map(str::to_owned)];
    (select(HEADERS), vec(line, 70..140))
        .prop_map(|(top, rows)| format!("{top}\n{}", rows.concat()))
}

fn parsed_whole(text: &str) -> Vec<Block> {
    let chunk = markdown::parse(text, &[]);
    let mut blocks: Vec<_> = chunk.blocks.into_iter().map(|it| Block::new(it, 0)).collect();
    read(&mut blocks);
    blocks
}

#[test]
fn a_long_table_is_parsed_in_pieces_and_read_as_one() {
    let (named, said) = ("| Ada | Wide shot |\n", "| We wait for it. | Mild light |\n");
    let text = format!("| Speaker | Line |\n|-|-|\n{}{}", named.repeat(30), said.repeat(300));
    let blocks = Document::parse(text, ParseOptions::default()).blocks;
    assert!(blocks.chunk_by(|a, b| a.base == b.base).count() > 20);
    // By its first rows alone, the column would hold names.
    assert_eq!(blocks[2].placement, Placement { holds: Some(Name::Speech), starts_row: true });
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn where_a_table_is_cut_makes_no_difference(text in long_table()) {
        let pieces = Document::parse(&text, ParseOptions::default()).blocks;
        let seen = |it: &Block| (it.id, it.extent(), it.container, it.placement);
        let [pieces, whole] = [pieces, parsed_whole(&text)].map(|it| it.iter().map(seen).collect::<Vec<_>>());
        prop_assert_eq!(pieces, whole);
    }

    #[test]
    fn an_edited_table_is_read_as_a_fresh_one(table in long_table(), edits in vec((any::<u16>(), select(&["", "|", "\n", "VO "][..])), 1..4)) {
        let (mut text, mut parser) = (format!("## Beat 1\n\n{table}"), Parser::default());
        parser.parse(text.clone(), ParseOptions::default());
        for (at, typed) in edits {
            // Half of the edits are near the header.
            let at = usize::from(at / 2) % if at % 2 == 0 { 50 } else { text.len() };
            text.replace_range(Span::at(text.floor_char_boundary(at)).widened(1, &text).range(), typed);
            let reused = parser.parse(text.clone(), ParseOptions::default());
            prop_assert_eq!(reused, Document::parse(&text, ParseOptions::default()));
        }
    }
}
