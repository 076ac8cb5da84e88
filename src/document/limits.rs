//! How much of a text is parsed, and the names by which a refusal gives these limits.

/// Parsing stops soon after this many.
pub const MAX_BLOCKS: usize = 250_000;
pub const BLOCKS: &str = "250,000 paragraphs, list items and table cells";

const MAX_MARKUP: usize = 2_000_000;
pub const MARKUP: &str = "2,000,000 signs of markup, such as brackets, stars and line breaks";

/// The markdown parser keeps a node of some fifty bytes for each sign that may be markup, before it
/// reports anything.
pub fn has_too_much_markup(body: &str) -> bool {
    if body.len() <= MAX_MARKUP {
        return false;
    }
    let signs = body.bytes().filter(|&byte| MAY_BE_MARKUP[usize::from(byte)]).count();
    signs > MAX_MARKUP
}

static MAY_BE_MARKUP: [bool; 256] = {
    let (mut table, mut at, bytes) = ([false; 256], 0, b"[]<>*_`~|&!\\-+.)=\n\r");
    while at < bytes.len() {
        table[bytes[at] as usize] = true;
        at += 1;
    }
    table
};
