//! Gives one word the ending of another.

use super::lexicon::endings::GERMAN;
use super::lexicon::words::{IRREGULAR, VERBS};
use super::normalized;

/// `other` in the form that `used` is of `listed`. There is none where that form is not certain.
pub fn inflected_like(other: &str, listed: &str, used: &str) -> Option<String> {
    let letters = |text: &str| normalized(text).replace(|c: char| !c.is_alphanumeric(), "");
    let (listed, used) = (letters(listed), letters(used));
    if listed == used || other.is_empty() {
        return Some(other.to_owned());
    }
    let is_regular = !IRREGULAR.contains(&normalized(other.rsplit(' ').next()?));
    let is_verb = VERBS.contains(other);
    let without_e = other.strip_suffix('e').unwrap_or(other);
    let before_y = other.strip_suffix('y').filter(|it| !it.ends_with(['a', 'e', 'o', 'u']));
    let hisses = |word: &str| {
        word.ends_with(['s', 'x', 'z']) || word.ends_with("ch") || word.ends_with("sh")
    };
    let added = used.strip_prefix(&listed).unwrap_or_default();
    if GERMAN.contains(added) && !(added == "es" && hisses(&listed) && is_verb) {
        // Only an adjective takes these endings without fail, and a noun has a capital.
        let is_adjective = other.starts_with(char::is_lowercase) && !other.contains(' ');
        let is_plain = !other.ends_with("el") && !other.ends_with("er");
        let is_ambiguous = added == "es" && hisses(&listed);
        return (is_adjective && is_plain && !is_ambiguous).then(|| format!("{without_e}{added}"));
    } else if !is_regular {
        return None;
    }
    match before_y {
        _ if used.ends_with("ing") => is_verb.then(|| format!("{without_e}ing")),
        Some(root) if used.ends_with("ed") => is_verb.then(|| format!("{root}ied")),
        None if used.ends_with("ed") => is_verb.then(|| format!("{without_e}ed")),
        _ if !used.ends_with('s') || other.contains(' ') => None,
        Some(root) => Some(format!("{root}ies")),
        None => Some(format!("{other}{}", if hisses(other) { "es" } else { "s" })),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replacement_takes_a_regular_ending_or_is_left_out() {
        for (other, listed, used, expected) in [
            ("use", "harness", "harnessing", Some("using")),
            ("use", "harness", "harnesses", Some("uses")),
            ("try", "pilot", "piloted", Some("tried")),
            ("reader", "user", "Users", Some("readers")),
            ("neu", "innovativ", "innovativen", Some("neuen")),
            ("buy", "purchase", "purchased", None),
            ("person", "resource", "resources", None),
        ] {
            assert_eq!(inflected_like(other, listed, used).as_deref(), expected, "{used}");
        }
    }
}
