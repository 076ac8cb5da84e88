//! Finds what markdown counts as text but a reader does not: addresses, embeds, tags, maths.

use memchr::memmem;

use crate::language::lists::markup::NOT_ENDINGS;
use crate::text::Span;

/// A closer further away than this belongs to something else.
const REACH: usize = 600;

const ENCLOSED: &[(&str, &str)] = &[("![[", "]]"), ("[[", "]]"), ("[!", "]"), ("{{", "}}")];

pub fn find(text: &str) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let (mut at, mut word_start, mut checked) = (0, 0, 0);
    while at < bytes.len() {
        match bytes[at] {
            b' ' => word_start = at + 1,
            b'!' | b'[' | b'{' | b'$' | b'#' => {
                if let Some(end) =
                    enclosed(text, at, &mut found).or_else(|| unspoken(text, at, &mut found))
                {
                    (at, word_start) = (end, end);
                    continue;
                }
            }
            b'.' | b'/' | b'@'
                if at >= checked && bytes.get(at + 1).is_some_and(|&next| next != b' ') =>
            {
                checked = text[at..].find(' ').map_or(text.len(), |length| at + length);
                found.extend(address(text, Span::new(word_start, checked)));
            }
            _ => {}
        }
        at += 1;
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
