//! Puts other words in a hit's place, in its case and degree.

use super::articles::mended_article;
use super::{Site, removal, sentence};
use crate::document::BlockKind;
use crate::language::grammar::is_function_word;
use crate::language::lexicon::fixes::{DEGREES, GRADED};
use crate::language::{Language, Token};
use crate::rules::{Fix, Replacement};
use crate::text::words::capitalized;
use crate::text::{Edit, Span, excerpt};

pub fn fixes(site: &Site, replacements: &[Replacement]) -> Vec<Fix> {
    let mut fixes: Vec<Fix> = Vec::new();
    for replacement in replacements {
        if replacement.language.is_some_and(|language| language != site.language) {
            continue;
        }
        let is_safe = replacement.is_safe && stands_alone(site);
        let fix = if replacement.removes_sentence {
            sentence::remove(site)
        } else if replacement.text.is_empty() || replacement.text == "." && ends_heading(site) {
            let title = format!("Delete “{}”", excerpt(&site.text()[site.hit], 40));
            removal::edits(site).and_then(|edits| site.fix(title, edits, is_safe))
        } else {
            swap(site, &replacement.text, is_safe)
        };
        fixes.extend(fix.filter(|fix| fixes.iter().all(|earlier| earlier.edits != fix.edits)));
    }
    fixes
}

fn swap(site: &Site, replacement: &str, is_safe: bool) -> Option<Fix> {
    let (before, after) = site.neighbours();
    if after.first().is_some_and(|it| it.is_word() && it.is(replacement)) {
        return None;
    }
    let degree = before.last().filter(|it| it.is(DEGREES) && GRADED.contains(replacement));
    let (start, new) = match degree {
        // "Most seamless moves" may speak of most moves. "The most" cannot.
        Some(most) if most.is("most") && !follows_function_word(&before) => {
            (site.hit.start, in_case_of_hit(site, replacement))
        }
        Some(degree) => {
            let graded = format!("{replacement}{}", if degree.is("most") { "est" } else { "er" });
            let graded = in_case_of_hit(site, &graded);
            (degree.span.start, if degree.is_capitalized() { capitalized(&graded) } else { graded })
        }
        None if replacement == "." && site.text()[site.hit].starts_with('！') => {
            (site.hit.start, "。".to_owned())
        }
        None if replacement.starts_with(['.', ',']) => {
            (site.sentence.start + site.before().trim_end().len(), replacement.to_owned())
        }
        None => (site.hit.start, in_case_of_hit(site, replacement)),
    };
    let span = Span::new(start, site.hit.end);
    let old = excerpt(site.text()[span].trim(), 40);
    let title = format!("Replace “{old}” with “{}”", excerpt(new.trim(), 40));
    let edits = mended_article(site, start, &new).into_iter().chain([Edit::replace(span, &new)]);
    let is_ungraded = !before.last().is_some_and(|it| it.is(DEGREES));
    site.fix(title, edits.collect(), is_safe && is_ungraded)
}

/// A heading takes no full stop.
fn ends_heading(site: &Site) -> bool {
    matches!(site.block.kind, BlockKind::Heading(_)) && site.hit.end == site.text().len()
}

/// Whether the last of these words does.
fn follows_function_word(words: &[Token]) -> bool {
    let previous = words.iter().rev().nth(1);
    previous.is_some_and(|it| is_function_word(it) || it.text.starts_with(['\'', '’']))
}

/// Whether a hit is a plain word of its sentence: no part of a compound, a tag or a name.
fn stands_alone(site: &Site) -> bool {
    let hit = &site.text()[site.hit];
    if !hit.contains(char::is_alphanumeric) {
        return true;
    }
    let joins = ['-', '‑', '/', '_', '#', '@', '+', '='];
    let is_name = hit.starts_with(char::is_uppercase)
        && hit.contains(char::is_lowercase)
        && !site.starts_sentence();
    !site.before().ends_with(joins) && !site.after().starts_with(joins) && !is_name
}

fn in_case_of_hit(site: &Site, replacement: &str) -> String {
    let old = &site.text()[site.hit];
    let mut letters = old.chars().filter(|c| c.is_alphabetic());
    if letters.clone().count() > 3 && !old.contains(char::is_lowercase) {
        return replacement.to_uppercase();
    }
    // The capital of "AI-powered" or of a German noun says nothing about its place.
    let has_capital = letters.next().is_some_and(char::is_uppercase);
    let is_titled = has_capital
        && site.language == Language::English
        && letters.next().is_some_and(char::is_lowercase);
    let is_headline = || {
        let mut words = old.split([' ', '-']).skip(usize::from(site.starts_sentence())).peekable();
        words.peek().is_some() && words.all(|it| it.starts_with(char::is_uppercase))
    };
    if is_titled && is_headline() {
        replacement.split(' ').map(capitalized).collect::<Vec<_>>().join(" ")
    } else if is_titled || has_capital && site.starts_sentence() {
        capitalized(replacement)
    } else {
        replacement.to_owned()
    }
}
