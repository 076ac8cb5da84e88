//! Finds what markdown counts as text but a reader does not: addresses, embeds, tags, maths.

use memchr::memmem;

use crate::language::lexicon::markup::NOT_ENDINGS;
use crate::text::Span;
use crate::text::search::{find_byte, is_among};

/// A closer further away than this belongs to something else.
const REACH: usize = 600;

const ENCLOSED: &[(&str, &str)] = &[("![[", "]]"), ("[[", "]]"), ("[!", "]"), ("{{", "}}")];

pub fn find(text: &str) -> Vec<Span> {
    let is_sign =
        |byte, next| is_among(byte, b"![{$#") | is_among(byte, b"./@") & !is_among(next, b" \0");
    let mut found = Vec::new();
    let (mut from, mut hidden_end, mut checked) = (0, 0, 0);
    while let Some(at) = find_byte(text, from, is_sign) {
        from = at + 1;
        if !is_among(text.as_bytes()[at], b"./@") {
            if let Some(end) =
                enclosed(text, at, &mut found).or_else(|| unspoken(text, at, &mut found))
            {
                (from, hidden_end) = (end, end);
            }
        } else if at >= checked {
            let start = hidden_end + text[hidden_end..at].rfind(' ').map_or(0, |space| space + 1);
            checked = text[at..].find(' ').map_or(text.len(), |length| at + length);
            found.extend(address(text, Span::new(start, checked)));
        }
    }
    found
}

fn enclosed(text: &str, start: usize, found: &mut Vec<Span>) -> Option<usize> {
    let (opener, closer) = ENCLOSED.iter().find(|pair| text[start..].starts_with(pair.0))?;
    let inner = start + opener.len();
    let reach = &text.as_bytes()[inner..text.len().min(inner + REACH)];
    let length = memmem::find(reach, closer.as_bytes())?;
    let end = inner + length + closer.len();
    // The reader sees the alias of `[[target|alias]]`.
    match memchr::memchr(b'|', &reach[..length]).filter(|_| *opener == "[[") {
        Some(bar) => found.extend([Span::new(start, inner + bar + 1), Span::new(end - 2, end)]),
        None => found.push(Span::new(start, end)),
    }
    Some(end)
}

/// A hashtag, a formula between dollar signs, or an MDX expression.
fn unspoken(text: &str, start: usize, found: &mut Vec<Span>) -> Option<usize> {
    let rest = &text[start + 1..text.floor_char_boundary(start + REACH / 3)];
    let starts_word = !text[..start].ends_with(char::is_alphanumeric);
    let is_maths = |formula: &str| formula.contains(['\\', '^', '=', '_']);
    let length = match text.as_bytes()[start] {
        b'#' if starts_word && rest.starts_with(char::is_alphabetic) => {
            rest.len()
                - rest.trim_start_matches(|c: char| c.is_alphanumeric() || "_-/".contains(c)).len()
        }
        // Pandoc's rule, so that "$5 or $10" is money.
        b'$' if starts_word && !rest.starts_with([' ', '$']) => {
            let (formula, after) = rest.split_once('$')?;
            let is_money = rest.starts_with(|c: char| c.is_ascii_digit()) && !is_maths(formula);
            let is_closed = !formula.ends_with(' ') && !after.starts_with(char::is_alphanumeric);
            (is_closed && !is_money).then_some(formula.len() + 1)?
        }
        b'{' => {
            rest.split_once('}').filter(|(it, _)| it.contains('.') && !it.contains(' '))?.0.len()
                + 1
        }
        _ => return None,
    };
    found.push(Span::new(start, start + 1 + length));
    Some(start + 1 + length)
}

/// The URL, mail address, path or file name in a word.
fn address(text: &str, word: Span) -> Option<Span> {
    let rest = text[word].trim_start_matches(|c: char| !c.is_alphanumeric() && !"/~.@".contains(c));
    let start = word.end - rest.len();
    let rest = rest.split(['—', '<', '>', '"', '“', '”']).next()?;
    let name = rest.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '/');
    let has_suffix = |name: &str| {
        name.rsplit_once('.').is_some_and(|(stem, suffix)| {
            let is_ending = (2..=12).contains(&suffix.len())
                && suffix.starts_with(|c: char| c.is_ascii_lowercase())
                && suffix.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
            stem.len() > 1
                && stem.ends_with(char::is_alphanumeric)
                && is_ending
                && !NOT_ENDINGS.contains(suffix)
        })
    };
    let is_address = name.contains("://")
        || name.starts_with("www.")
        || name.contains('@') && (name.contains('.') || name.starts_with('@'))
        || name.split('/').any(has_suffix)
        || ["/", "./", "../", "~/"].iter().any(|root| name.starts_with(root));
    is_address.then(|| Span::new(start, start + name.len()))
}
