//! What the voice match reads of a document: the writer's own prose in one language.

use unicode_normalization::UnicodeNormalization;

use crate::document::{Block, BlockKind, Document, Kind, MarkKind};
use crate::language::{Language, sentences};
use crate::text::Span;
use crate::text::words::count_words;

/// Stands for code, a URL or someone else's words.
pub const GAP: char = '¤';
/// A shorter block says too little about its language and takes the document's.
const WORDS_TO_TELL_LANGUAGE: usize = 12;
/// A longer paragraph is divided, so that any text can be cut into even pieces.
const PARAGRAPH_WORDS: usize = 400;

#[derive(Clone, Debug)]
pub struct Paragraph {
    pub text: String,
    pub kind: BlockKind,
    pub words: usize,
    pub marks: Vec<MarkKind>,
    pub medium: Medium,
}

/// What of a text's form is the writer's doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Page,
    /// Nobody hears bold type, a heading or the end of a paragraph.
    Speech,
    /// Speech that a machine took down, with no punctuation or capitals to learn from.
    BareCaptions,
}

/// A way to type apostrophes and quote marks.
#[derive(Clone, Copy)]
pub enum Typography {
    Straight,
    Curly(Language),
}

impl Paragraph {
    pub fn spoken(sentence: &str) -> Paragraph {
        let (text, words) = (sentence.to_owned(), count_words(sentence));
        let (kind, medium) = (BlockKind::Paragraph, Medium::Speech);
        Paragraph { text, kind, words, marks: Vec::new(), medium }
    }

    pub fn retyped(&self, typography: Typography) -> Paragraph {
        let [single, double] = match typography {
            Typography::Straight => [['\''; 2], ['"'; 2]],
            Typography::Curly(Language::English) => [['‘', '’'], ['“', '”']],
            Typography::Curly(Language::German) => [['‚', '’'], ['„', '“']],
        };
        let before = " ".chars().chain(self.text.chars());
        let retyped = self.text.chars().zip(before).map(|(character, before)| {
            let side = usize::from(!matches!(before, ' ' | '(' | '['));
            match character {
                '\'' | '‘' | '’' | '‚' => single[side],
                '"' | '“' | '”' | '„' => double[side],
                _ => character,
            }
        });
        Paragraph { text: retyped.collect(), marks: self.marks.clone(), ..*self }
    }

    /// Whether it is made of sentences, unlike a heading, a table cell or most list items.
    pub fn is_running_text(&self) -> bool {
        match self.kind {
            _ if self.medium == Medium::BareCaptions => false,
            BlockKind::Paragraph => {
                self.words > 8 || without_closers(&self.text).ends_with(['.', '!', '?', ':', '…'])
            }
            BlockKind::ListItem => ends_sentence(&self.text),
            _ => false,
        }
    }

    pub fn sentences(&self) -> impl Iterator<Item = &str> {
        let spans = if self.is_running_text() { sentences(&self.text) } else { Vec::new() };
        spans.into_iter().map(|span| &self.text[span])
    }
}

pub fn ends_sentence(text: &str) -> bool {
    without_closers(text).ends_with(['.', '!', '?'])
}

fn without_closers(text: &str) -> &str {
    text.trim_end_matches(['"', '”', '“', '’', '\'', ')', '»', '«'])
}

/// The blocks in `language`. Outside a script, a blockquote is someone else's.
pub fn own_blocks(document: &Document, language: Language) -> impl Iterator<Item = &Block> {
    document.blocks.iter().filter(move |block| {
        let own = block.votes.winner().filter(|_| block.words >= WORDS_TO_TELL_LANGUAGE);
        own.unwrap_or(document.language) == language
            && (document.kind == Kind::Script || !block.in_blockquote)
    })
}

/// Dialogue stays in, as it is part of a storyteller's voice. Blockquotes and sources go.
pub fn paragraphs(document: &Document, language: Language) -> Vec<Paragraph> {
    let medium = if document.kind == Kind::Script { Medium::Speech } else { Medium::Page };
    let mut found = Vec::new();
    for block in own_blocks(document, language) {
        let parts = match document.kind {
            Kind::Script => document.own_prose(block),
            _ => block.hidden.gaps(block.whole()),
        };
        let kind = if medium == Medium::Page { block.kind } else { BlockKind::Paragraph };
        let text = joined(&block.text, &parts);
        let mut marks: Vec<MarkKind> = block.marks.iter().map(|mark| mark.kind).collect();
        for part in divided(&text) {
            let (words, marks) = (count_words(part), std::mem::take(&mut marks));
            if words > 0 {
                found.push(Paragraph { text: part.to_owned(), kind, words, marks, medium });
            }
        }
    }
    found
}

pub fn word_count(paragraphs: &[Paragraph]) -> usize {
    paragraphs.iter().map(|paragraph| paragraph.words).sum()
}

/// Runs of whole paragraphs, of about equal length and at most about `words` words.
pub fn pieces(paragraphs: &[Paragraph], words: usize) -> Vec<&[Paragraph]> {
    let total = word_count(paragraphs);
    let count = total.div_ceil(words);
    let (mut found, mut start, mut read) = (Vec::new(), 0, 0);
    for (index, paragraph) in paragraphs.iter().enumerate() {
        read += paragraph.words;
        if read * count >= total * (found.len() + 1) || index + 1 == paragraphs.len() {
            found.push(&paragraphs[start..=index]);
            start = index + 1;
        }
    }
    found
}

fn joined(text: &str, parts: &[Span]) -> String {
    let mut whole = String::new();
    for &part in parts {
        if !whole.is_empty() {
            whole.push(GAP);
        }
        whole.push_str(&text[part]);
    }
    if whole.is_ascii() { whole.trim().to_owned() } else { whole.trim().nfc().collect() }
}

fn divided(text: &str) -> Vec<&str> {
    let (mut parts, mut start, mut words) = (Vec::new(), 0, 0);
    for (at, _) in text.match_indices(' ') {
        words += 1;
        let ends_sentence = text[..at].ends_with(['.', '!', '?']);
        if words >= PARAGRAPH_WORDS && ends_sentence || words >= 2 * PARAGRAPH_WORDS {
            parts.push(&text[start..at]);
            (start, words) = (at + 1, 0);
        }
    }
    parts.push(&text[start..]);
    parts
}
