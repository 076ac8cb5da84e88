//! Swaps or removes words, and mends the case, article, commas and spaces around them.

use super::Site;
use crate::language::Language;
use crate::rules::{Fix, Replacement};
use crate::text::words::{capitalized, words};
use crate::text::{Edit, Span, excerpt};

pub fn fixes(site: &Site, replacements: &[Replacement]) -> Vec<Fix> {
    let old = excerpt(&site.text()[site.hit], 40);
    let fitting = replacements
        .iter()
        .filter(|it| it.language.is_none_or(|language| language == site.language));
    let mut fixes: Vec<Fix> = Vec::new();
    for replacement in fitting {
        let fix = if replacement.text.is_empty() {
            site.fix(format!("Remove “{old}”"), removal(site), replacement.is_safe)
        } else {
            let new = in_case_of_hit(site, &replacement.text);
            let article = mended_article(site, site.hit.start, &new);
            let gap = if new.starts_with(['.', ',']) {
                site.before().len() - site.before().trim_end().len()
            } else {
                0
            };
            let span = Span::new(site.hit.start - gap, site.hit.end);
            let edits = article.into_iter().chain([Edit::replace(span, &new)]).collect();
            // In "the vec! macro" the mark ends no sentence.
            let is_mid_sentence = new == "."
                && site.after().trim_start().starts_with(char::is_lowercase)
                && !site.starts_in_lower_case();
            // A capital within an English sentence belongs to a name or a title.
            let is_in_name = old.starts_with(char::is_uppercase)
                && site.language == Language::English
                && site.before().trim_end().ends_with(char::is_alphanumeric);
            site.fix(
                format!("Replace with “{new}”"),
                edits,
                replacement.is_safe && !is_mid_sentence && !is_in_name,
            )
        };
        fixes.extend(fix.filter(|fix| fixes.iter().all(|earlier| earlier.edits != fix.edits)));
    }
    fixes
}

fn in_case_of_hit(site: &Site, replacement: &str) -> String {
    let old = &site.text()[site.hit];
    let mut letters = old.chars().filter(|c| c.is_alphabetic());
    if letters.clone().count() > 3 && !old.contains(char::is_lowercase) {
        return replacement.to_uppercase();
    }
    // The capital of "AI-powered" or of a German noun says nothing about its place.
    let is_capitalized = letters.next().is_some_and(char::is_uppercase)
        && (site.starts_sentence()
            || site.language == Language::English
                && letters.next().is_some_and(char::is_lowercase));
    if is_capitalized { capitalized(replacement) } else { replacement.to_owned() }
}

fn removal(site: &Site) -> Vec<Edit> {
    let (text, hit) = (site.text(), site.hit);
    let (before, after) = (site.before(), site.after());
    if !text[hit].contains(char::is_alphanumeric) && !before.is_empty() && !before.ends_with(' ') {
        return vec![Edit::delete(hit)];
    }
    if site.starts_sentence() {
        let rest = after.trim_start_matches([' ', ',', ':', ';', '.', '!', '…', '—', '–']);
        let mut span = Span::new(hit.start, site.window.end - rest.len());
        if rest.is_empty() {
            span.start = site.window.start + text[site.window.start..hit.start].trim_end().len();
        }
        let capital = site.capitalize(span.end).filter(|_| !site.starts_in_lower_case());
        return [Edit::delete(span)].into_iter().chain(capital).collect();
    }
    let word_follows = after.starts_with(' ') && after.len() > 1;
    let comma_follows = after.starts_with(", ");
    let lead = before.trim_end();
    let last_word = lead.rsplit(' ').next().unwrap_or("").to_lowercase();
    let is_first_adjective =
        ["a", "an", "the", "our", "my", "this", "ein", "eine", "die", "der", "das"]
            .contains(&last_word.as_str());
    let up_to = |kept: &str| site.sentence.start + kept.len();
    let is_after_conjunction =
        ["but", "and", "so", "now", "because", "aber", "und"].contains(&last_word.as_str());
    let span = if is_after_conjunction && (comma_follows || after.starts_with(": ")) {
        Span::new(hit.start, hit.end + 2)
    } else if word_follows
        && ["fully", "completely", "entirely", "truly", "totally", "vollständig", "komplett"]
            .contains(&last_word.as_str())
    {
        Span::new(up_to(lead) - last_word.len(), hit.end + 1)
    } else if is_first_adjective && comma_follows
        || (is_first_adjective || lead.ends_with(','))
            && (after.starts_with(" and ") || after.starts_with(" und "))
    {
        Span::new(hit.start, hit.end + if comma_follows { 2 } else { 5 })
    } else if let Some(kept) =
        lead.strip_suffix(',').filter(|kept| !word_follows || is_adjective_list(kept))
    {
        Span::new(up_to(kept), hit.end + usize::from(comma_follows && !is_adjective_list(kept)))
    } else if word_follows
        && before.ends_with([' ', '(', '"', '“', '„'])
        && !site.block.closes_markup(hit)
    {
        Span::new(hit.start, hit.end + 1)
    } else {
        Span::new(up_to(lead), hit.end)
    };
    let next = text[span.end..site.window.end].trim_start();
    let article = mended_article(
        site,
        if text[span].starts_with(' ') { hit.start } else { span.start },
        next,
    );
    article.into_iter().chain([Edit::delete(span)]).collect()
}

/// Whether the text ends like "a quiet", so that the comma after it joins adjectives.
fn is_adjective_list(lead: &str) -> bool {
    let mut words = lead.rsplit(' ').skip(1);
    words.next().is_some_and(|word| {
        ["a", "an", "the", "our", "my", "this", "ein", "eine"]
            .contains(&word.to_lowercase().as_str())
    })
}

/// The edit that suits an "a" or "an" right before `offset` to the text that will follow it.
fn mended_article(site: &Site, offset: usize, next: &str) -> Option<Edit> {
    let lead = site.text()[site.sentence.start..offset]
        .trim_end_matches(['"', '“', '\'', '‘'])
        .strip_suffix(' ')?;
    let word = words(lead).last().filter(|word| word.end == lead.len())?;
    let article = &lead[word];
    let is_article = ["a", "an"].contains(&article.to_lowercase().as_str())
        && site.language == Language::English;
    let next_word = &next[words(next).next().filter(|_| is_article)?];
    let is_shouted = article == "AN"
        || article == "A" && !site.text()[site.sentence].contains(char::is_lowercase);
    let ending = match (starts_with_vowel_sound(next_word, is_shouted), is_shouted) {
        (false, _) => "",
        (true, false) => "n",
        (true, true) => "N",
    };
    let mended = format!("{}{ending}", &article[..1]);
    (mended != article).then(|| Edit::replace(word.shifted(site.sentence.start), mended))
}

fn starts_with_vowel_sound(word: &str, is_shouted: bool) -> bool {
    let head = word.split('-').next().unwrap_or(word);
    let lower = head.to_lowercase();
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| lower.starts_with(prefix));
    if head.starts_with(|c: char| c.is_ascii_digit()) {
        return starts(&["8"]) || ["11", "18"].contains(&head);
    }
    // Short capitals are spelled out: an MRI, a UX study.
    if !is_shouted && head.len() <= 3 && !head.contains(char::is_lowercase) || head.len() == 1 {
        return lower.starts_with(['a', 'e', 'f', 'h', 'i', 'l', 'm', 'n', 'o', 'r', 's', 'x']);
    }
    let sounds_like_you = starts(&[
        "uni", "use", "usa", "usb", "usi", "usu", "uti", "uto", "ubi", "ura", "uri", "eu", "ewe",
    ]) && !starts(&["unin", "unim", "unid"]);
    starts(&["hour", "honest", "honor", "honour", "heir"])
        || lower.starts_with(['a', 'e', 'i', 'o', 'u'])
            && !sounds_like_you
            && lower != "one"
            && lower != "once"
}
