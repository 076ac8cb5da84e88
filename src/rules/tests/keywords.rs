//! The keyword filter may spare a pattern its run, and never a hit.

use regex_syntax::hir::{Class, Hir, HirKind};
use xxhash_rust::xxh3::xxh3_64;

use crate::rules::catalog;
use crate::rules::filter::KeywordFilter;

/// Appends a text that `pattern` matches, but for its anchors. `seed` decides each choice.
fn draw(pattern: &Hir, seed: &mut u64, text: &mut String) {
    *seed = xxh3_64(&seed.to_le_bytes());
    let pick = *seed as usize;
    match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => text.push_str(str::from_utf8(&literal.0).unwrap()),
        HirKind::Class(class) => {
            let bytes = match class {
                Class::Bytes(bytes) => bytes.clone(),
                Class::Unicode(characters) => characters.to_byte_class().unwrap(),
            };
            let all = bytes.iter().flat_map(|range| range.start()..=range.end());
            let ascii: Vec<u8> = all.filter(u8::is_ascii).collect();
            text.push(ascii[pick % ascii.len()].into());
        }
        HirKind::Repetition(repeated) => {
            let count = (repeated.min + pick as u32 % 3).min(repeated.max.unwrap_or(u32::MAX));
            (0..count).for_each(|_| draw(&repeated.sub, seed, text));
        }
        HirKind::Capture(group) => draw(&group.sub, seed, text),
        HirKind::Concat(parts) => parts.iter().for_each(|part| draw(part, seed, text)),
        HirKind::Alternation(branches) => draw(&branches[pick % branches.len()], seed, text),
    }
}

#[test]
fn every_text_that_a_pattern_matches_has_its_keywords() {
    let mut parser = regex_syntax::ParserBuilder::new();
    parser.unicode(false).utf8(false).case_insensitive(true);
    for pattern in catalog::all().iter().flat_map(|rule| &rule.patterns) {
        let source = &pattern.regex.source;
        assert!(!pattern.keywords.is_empty(), "{source} would run on every paragraph");
        let (parsed, filter) =
            (parser.build().parse(source).unwrap(), KeywordFilter::new([pattern].into_iter()));
        for mut seed in 0..200 {
            let mut text = String::new();
            draw(&parsed, &mut seed, &mut text);
            assert_eq!(filter.due(&text).len(), 1, "{text:?} lacks {:?}", pattern.keywords);
        }
    }
}
