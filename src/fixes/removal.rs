//! Takes words out of a sentence, with the "and", commas and spaces that only they needed.

use super::Site;
use super::articles::mended_article;
use crate::language::grammar::{is_adjective, is_function_word};
use crate::language::lexicon::endings::GERMAN as GERMAN_ENDINGS;
use crate::language::lexicon::fixes::DEGREE_WORDS;
use crate::language::lexicon::grammar::{CLOSED, CONJUNCTIONS, INDEFINITE_ARTICLES, QUANTIFIERS};
use crate::language::lexicon::words::PLURALS;
use crate::language::{Language, Token};
use crate::rules::Tier;
use crate::text::{Edit, Span};

/// There are none for a part of a compound.
pub fn edits(site: &Site) -> Option<Vec<Edit>> {
    let (text, hit) = (site.text(), site.hit);
    if !text[hit].contains(char::is_alphanumeric) && !site.before().ends_with(' ') {
        return Some(vec![Edit::delete(hit)]);
    } else if site.before().ends_with('-') || site.after().starts_with('-') {
        return None;
    }
    let (mut before, after) = site.neighbours();
    let start = before.pop_if(|it| it.is(DEGREE_WORDS)).map_or(hit.start, |it| it.span.start);
    if !before.iter().any(Token::is_word) {
        // Empty quote marks, or a label with nothing after it, would be left.
        let is_all = !after.iter().any(Token::is_word) && site.text()[site.hit].ends_with(':');
        return (!is_all).then(|| opening(site, start, &after));
    }
    if may_end_adjectives(&before) {
        return None;
    }
    let span = within_sentence(site, Span::new(start, hit.end), &before, &after);
    let next = text[span.end..site.window.end].trim_start();
    let gap = if text[span].starts_with([' ', ',']) { start } else { span.start };
    let is_first_after_article = before.last().is_some_and(|it| it.span.end <= span.start);
    let article = mended_article(site, gap, next).filter(|_| is_first_after_article);
    Some(article.into_iter().chain([deletion(site, span, &after)]).collect())
}

/// In "And here's the catch: In May it warps" the "In" loses the capital that it had after the colon.
fn deletion(site: &Site, span: Span, after: &[Token]) -> Edit {
    let next = after.iter().find(|it| it.span.start == span.end && it.is_capitalized());
    let is_ordinary = |it: &&Token| {
        it.is([CLOSED, QUANTIFIERS, PLURALS]) && !it.is("I") && it.text != "May" && it.text != "Sie"
    };
    match next.filter(is_ordinary) {
        Some(next) if site.text()[span].contains(':') => {
            Edit::replace(Span::new(span.start, next.span.end), next.text.to_lowercase())
        }
        _ => Edit::delete(span),
    }
}

/// In "a dynamic and HIT shop" and "cheap, quiet, and HIT lamps" the "and" may have to go or move. In
/// "a rasp and HIT saw" it has to stay, and nothing tells the two apart.
fn may_end_adjectives(before: &[Token]) -> bool {
    match before {
        [.., word, comma, and] if is_and(and) && comma.is(",") => is_adjective(word),
        [.., article, word, and] if is_and(and) => {
            article.is(INDEFINITE_ARTICLES) && !is_adjective(word)
        }
        _ => false,
    }
}

/// The sentence starts with what followed.
fn opening(site: &Site, start: usize, after: &[Token]) -> Vec<Edit> {
    let joined =
        after.first().filter(|it| is_and(it) && !site.text()[site.hit].ends_with([':', ',']));
    let rest = &site.text()[joined.map_or(site.hit.end, |it| it.span.end)..site.window.end];
    let rest = rest.trim_start_matches([' ', ',', ':', ';', '.', '!', '…', '—', '–']);
    let mut span = Span::new(start, site.window.end - rest.len());
    if rest.is_empty() {
        span.start = site.window.start + site.text()[site.window.start..start].trim_end().len();
    }
    [Edit::delete(span)].into_iter().chain(site.capitalize(span.end)).collect()
}

fn within_sentence(site: &Site, gone: Span, before: &[Token], after: &[Token]) -> Span {
    let describes = |lead: &[Token]| match lead {
        [.., word] if site.language == Language::German => {
            let has_ending = GERMAN_ENDINGS.iter().any(|it| word.text.ends_with(it));
            has_ending && !word.is_capitalized() && !is_function_word(word)
        }
        [.., word] => is_adjective(word),
        [] => false,
    };
    let up_to = |next: &Token| Span::new(gone.start, next.span.start);
    let from = |kept: &Token| Span::new(kept.span.end, gone.end);
    match (before, after) {
        // A chatbot's token has no part in the grammar.
        ([.., previous], _) if site.finding.rule.tier == Some(Tier::Forensic) => from(previous),
        // "a cheap, HIT, quiet lamp" and "a cheap, HIT and quiet lamp"
        ([.., kept, comma], [joint, next, ..])
            if comma.is(",") && (joint.is(",") || is_and(joint)) =>
        {
            let is_list = describes(&before[..before.len() - 1]) && is_and(joint);
            if is_list { from(kept) } else { up_to(next) }
        }
        // "a cheap, quiet and HIT lamp" keeps its comma, and "a cheap and HIT lamp" loses its "and".
        ([lead @ .., joint], _) if (is_and(joint) || joint.is(",")) && describes(lead) => {
            from(&lead[lead.len() - 1])
        }
        ([.., article, kept, comma], _) if comma.is(",") && article.is(INDEFINITE_ARTICLES) => {
            from(kept)
        }
        // "But HIT: it held" and "we sell HIT, cheap lamps"
        ([.., previous], [joint, next, ..])
            if joint.is(",")
                || is_and(joint)
                || introduces(joint) && (previous.is(",") || previous.is(CONJUNCTIONS)) =>
        {
            up_to(next)
        }
        ([.., kept, comma], _) if comma.is(",") && !site.after().starts_with(' ') => from(kept),
        (_, [next, ..]) if next.span.start > gone.end && !site.block.closes_markup(site.hit) => {
            up_to(next)
        }
        ([.., previous], _) => from(previous),
        ([], _) => gone,
    }
}

fn introduces(mark: &Token) -> bool {
    mark.text.starts_with([':', '—', '–', '-'])
}

fn is_and(word: &Token) -> bool {
    word.is("and") || word.is("und")
}
