//! The draft as a model is shown it, and the way from a model's quote back to the source.

use memchr::memmem;
use unicode_normalization::char::decompose_canonical;

use super::{Block, BlockKind, Channel, Document, Kind};
use crate::language::plain_character;
use crate::text::words::{count_words, is_quote_mark, is_word_character};
use crate::text::{Span, plain};

/// What the audience gets of a document: no frontmatter, comments, markup or scaffolding.
///
/// Other people's words stand between `⟦` and `⟧`, and labels on lines that start with `#`.
pub struct Draft<'a> {
    pub document: &'a Document,
    shown: String,
    /// The prose in the form in which quotes are compared.
    folded: String,
    /// For each byte of `folded`, the offset in its block's text.
    origins: Vec<u32>,
    /// Where each block starts in `folded`.
    blocks: Vec<(usize, &'a Block)>,
}

/// Where a quote stands in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub span: Span,
    /// False for a quote of someone else's words, which is no evidence about the writer.
    pub is_own: bool,
}

/// A quote that runs into someone else's words needs this many of the writer's to be theirs.
const FEWEST_OWN_WORDS: usize = 3;
/// Of a quote that stands in more places, the rest are not looked at.
const MOST_PLACES: usize = 1000;

impl<'a> Draft<'a> {
    pub fn new(document: &'a Document) -> Self {
        let mut draft = Self {
            document,
            shown: String::new(),
            folded: String::new(),
            origins: Vec::new(),
            blocks: Vec::new(),
        };
        let mut beats = document.beats.iter().peekable();
        let mut channel = Channel::Spoken;
        for block in &document.blocks {
            draft.blocks.push((draft.folded.len(), block));
            let passages: Vec<(Span, Channel)> = match document.kind {
                Kind::Script => block.passages().map(|it| (it.span, it.channel)).collect(),
                Kind::Persona | Kind::Prose => vec![(block.whole(), Channel::Spoken)],
            };
            let mut separator = match block.kind {
                BlockKind::Heading(_) if document.kind != Kind::Script => "\n\n# ",
                BlockKind::ListItem => "\n- ",
                _ => "\n\n",
            };
            for (span, passage_channel) in passages {
                let start = block.source(span).start;
                while let Some(beat) = beats.next_if(|beat| beat.label.start <= start) {
                    draft.shown.extend(["\n\n# ", &beat.name()]);
                    (separator, channel) = ("\n\n", Channel::Spoken);
                }
                if std::mem::replace(&mut channel, passage_channel) != channel {
                    draft.shown.extend(["\n\n# ", label_of(channel)]);
                    separator = "\n\n";
                }
                draft.shown.push_str(std::mem::replace(&mut separator, " "));
                draft.add(block, span);
            }
        }
        draft
    }

    pub fn text(&self) -> &str {
        self.shown.trim()
    }

    /// Where `quote` stands, preferring the writer's own words. The error is an objection for
    /// the judge.
    ///
    /// Case, markup, the form of quote marks and dashes, and punctuation at the ends are forgiven.
    /// Words and the punctuation between them are not.
    pub fn find(&self, quote: &str) -> Result<Place, String> {
        self.find_near(quote, Span::default())
    }

    /// Like [`Draft::find`], preferring a place within `near` if the quote stands in several.
    pub fn find_near(&self, quote: &str, near: Span) -> Result<Place, String> {
        let mut folded = String::new();
        quote.chars().for_each(|character| fold(character, &mut folded));
        let bare = folded.trim_matches(|c| !is_word_character(c));
        let best = |needle: &str| {
            let places = self.occurrences(needle).take(MOST_PLACES).map(|it| self.place(it));
            places.min_by_key(|place| (!place.is_own, !near.covers(place.span)))
        };
        if bare.is_empty() {
            return Err("a quote from the draft is needed, and none was given".into());
        }
        best(folded.trim()).or_else(|| best(bare)).ok_or_else(|| {
            format!("the quote \"{}\" is not in the draft", plain::shortened(quote, 80))
        })
    }

    fn add(&mut self, block: &Block, span: Span) {
        let protected = self.document.protected.overlapping(block.source(span));
        let mut at = span.start;
        for quoted in protected.map(|it| block.local(it)) {
            let start = quoted.start.clamp(at, span.end);
            let end = quoted.end.clamp(start, span.end);
            self.show(block, Span::new(at, start));
            self.shown.push('⟦');
            self.show(block, Span::new(start, end));
            self.shown.push('⟧');
            at = end;
        }
        self.show(block, Span::new(at, span.end));
        let characters = block.public_parts(span).into_iter().flat_map(|part| {
            block.text[part].char_indices().map(move |(at, it)| (part.start + at, it))
        });
        for (offset, character) in characters.chain([(span.end, ' ')]) {
            fold(character, &mut self.folded);
            self.origins.resize(self.folded.len(), offset as u32);
        }
    }

    /// The writer's own brackets must not pass for the marks of a quote.
    fn show(&mut self, block: &Block, span: Span) {
        for part in block.public_parts(span) {
            self.shown.extend(block.text[part].chars().filter(|c| !matches!(c, '⟦' | '⟧')));
        }
    }

    fn occurrences(&self, needle: &str) -> impl Iterator<Item = Span> {
        let splits_word = |at: usize| {
            let (before, after) = self.folded.split_at(at);
            before.ends_with(is_word_character) && after.starts_with(is_word_character)
        };
        memmem::find_iter(self.folded.as_bytes(), needle.as_bytes())
            .map(|start| Span::new(start, start + needle.len()))
            .filter(move |span| !splits_word(span.start) && !splits_word(span.end))
    }

    fn place(&self, folded: Span) -> Place {
        let source_of = |at: usize| {
            let (_, block) = self.blocks[self.blocks.partition_point(|it| it.0 <= at) - 1];
            let start = self.origins[at] as usize;
            block.source(Span::new(start, block.text.ceil_char_boundary(start + 1)))
        };
        let span = Span::new(source_of(folded.start).start, source_of(folded.end - 1).end);
        let Document { protected, text, .. } = self.document;
        let own_words = || protected.gaps(span).into_iter().map(|gap| count_words(&text[gap]));
        let is_own = !protected.overlaps(span) || own_words().sum::<usize>() >= FEWEST_OWN_WORDS;
        Place { span, is_own }
    }
}

fn label_of(channel: Channel) -> &'static str {
    match channel {
        Channel::Spoken => "spoken",
        Channel::Caption => "caption",
        Channel::OnScreen => "on screen",
    }
}

/// A model's quote may differ from the draft in markup, quote marks and the length of a dash.
fn fold(character: char, folded: &mut String) {
    let Some(character) = plain_character(character) else { return };
    match character {
        '⟦' | '⟧' | '*' | '_' | '`' => {}
        ' ' if folded.ends_with(' ') => {}
        _ if is_quote_mark(character) => {}
        '‐'..='―' => folded.push('-'),
        '…' => folded.push_str("..."),
        _ => decompose_canonical(character, |part| folded.extend(part.to_lowercase())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::ParseOptions;

    const SCRIPT: &str = "---\nsources:\n  - text_excerpt: Salt is slow.\n---\n\n## Beat 1\n\n\
        [Holds up a jar] I **don’t** rush\r\nthe Gärung. <!-- private -->\n\n\
        *\"Salt is slow.\"* That proves our point.\n\n## Beat 2\n\nOur point. A relationship.\n\n\
        ## Notes\n\nBuy jars.\n";

    fn found(quote: &str) -> Option<(&'static str, bool)> {
        let document = Document::parse(SCRIPT, ParseOptions::default());
        let place = Draft::new(&document).find(quote).ok()?;
        Some((&SCRIPT[place.span], place.is_own))
    }

    #[test]
    fn the_model_sees_what_the_audience_gets_with_sources_marked() {
        let document = Document::parse(SCRIPT, ParseOptions::default());
        let shown = Draft::new(&document).text().replace('"', "");
        let expected = "# Beat 1\n\nI don’t rush the Gärung.\n\n\
            ⟦Salt is slow.⟧ That proves our point.\n\n# Beat 2\n\nOur point. A relationship.";
        assert_eq!(shown, expected);
    }

    #[test]
    fn a_quote_is_found_through_markup_wraps_and_typography() {
        let expected = Some(("I **don’t** rush\r\nthe Gärung.", true));
        assert_eq!(found("“i don't rush the Ga\u{308}rung.”"), expected);
        assert_eq!(found("...rush the Gärung!"), Some(("rush\r\nthe Gärung", true)));
    }

    #[test]
    fn other_words_scaffolding_and_parts_of_words_are_not_found() {
        for quote in ["I do rush", "ship", "Buy jars.", "Holds up a jar", "private", "Beat 1", "."]
        {
            assert_eq!(found(quote), None, "{quote}");
        }
    }

    #[test]
    fn a_source_quote_is_not_the_writers() {
        assert_eq!(found("⟦Salt is slow.⟧"), Some(("Salt is slow.", false)));
        assert!(found("Salt is slow. That proves our point.").unwrap().1);
    }

    #[test]
    fn a_repeated_quote_is_placed_in_the_beat_that_was_named() {
        let document = Document::parse(SCRIPT, ParseOptions::default());
        let place = Draft::new(&document).find_near("our point", document.beats[1].span).unwrap();
        assert_eq!(&SCRIPT[place.span], "Our point");
    }
}
