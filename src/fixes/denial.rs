//! Drops the denial from "It's not X. It's Y.", so that Y stands with the first half's subject.

use super::Site;
use super::site::source_fix;
use crate::analysis::Analysis;
use crate::document::{Block, BlockKind};
use crate::language::grammar::opens_with_clause;
use crate::language::lexicon::denials::{CONTRASTS, REASONS};
use crate::language::lexicon::grammar::{COPULAS, DETERMINERS, GERMAN_COPULAS, GERMAN_DETERMINERS};
use crate::language::{Token, tokens};
use crate::rules::fold::Folded;
use crate::rules::{Finding, Fix, Inspected};
use crate::text::words::capitalized;
use crate::text::{Edit, Span};

const TITLE: &str = "Drop the denial";

pub fn fix(analysis: &Analysis, finding: &Finding) -> Option<Fix> {
    if let [first, second] = analysis.document.blocks_at(finding.span) {
        return across_paragraphs(analysis, finding, first, second);
    }
    let site = Site::of(analysis, finding)?;
    let hit = Span::new(site.hit.start - site.sentence.start, site.hit.end - site.sentence.start);
    let cut = cut(&site.text()[site.sentence], hit)?.shifted(site.sentence.start);
    let capital = site
        .capitalize(cut.end)
        .filter(|_| opens_sentence(&site.text()[site.sentence.start..cut.start]));
    site.fix(TITLE.to_owned(), [Edit::delete(cut)].into_iter().chain(capital).collect(), false)
}

fn across_paragraphs(
    analysis: &Analysis,
    finding: &Finding,
    first: &Block,
    second: &Block,
) -> Option<Fix> {
    let document = &analysis.document;
    let (denial, answer) = (document.counted(first).next()?, document.counted(second).next()?);
    let joined = format!("{} {}", &first.text[denial], &second.text[answer]);
    let cut = cut(&joined, Span::new(0, joined.len()))?;
    let lost = Span::new(denial.start + cut.start, denial.end);
    let kept = answer.start + cut.end.checked_sub(denial.len() + 1)?;
    let has_markup =
        |block: &Block, span: Span| block.marks.iter().any(|it| it.span.overlaps(span));
    // A label and quote marks go with the first half only if the second has the same.
    let are_alike = first.text[..denial.start] == second.text[..answer.start]
        && first.text[denial.end..] == second.text[answer.end..];
    if cut.start >= denial.len()
        || !are_alike
        || has_markup(first, lost)
        || has_markup(second, Span::new(answer.start, kept + 1))
    {
        return None;
    }
    // The first character that stays is replaced too, as it may need a capital.
    let next = Span::new(kept, second.text.ceil_char_boundary(kept + 1));
    let span = Span::new(first.source(lost).start, second.source(next).end);
    let is_first =
        opens_sentence(&joined[..cut.start]) && joined[cut].starts_with(char::is_uppercase);
    let text =
        if is_first { capitalized(&second.text[next]) } else { second.text[next].to_owned() };
    let hides_something = document.text[span].contains(['<', '%', '[', '`']);
    let edits = vec![Edit::replace(span, text)];
    source_fix(analysis, finding, TITLE.to_owned(), edits).filter(|_| !hides_something)
}

fn opens_sentence(lead: &str) -> bool {
    !lead.contains(char::is_alphanumeric)
}

/// The words of `text` that have to go, for the construction at `hit`.
fn cut(text: &str, hit: Span) -> Option<Span> {
    let folded = Folded::of_text(text);
    let inspected = Inspected::new(&folded, BlockKind::Paragraph);
    let denial = inspected.denials().iter().find(|it| folded.original(it.span).overlaps(hit));
    let words = tokens(&folded.text, Span::new(0, folded.text.len()));
    let start = words.iter().position(|it| folded.original(it.span).overlaps(hit))?;
    let cut = match denial {
        Some(denial) => denial.cut?,
        None => (start..words.len()).find_map(|at| up_to_the_turn(&words, at))?,
    };
    let cut = folded.original(cut);
    // Half of a pair of quote marks or brackets must not go.
    let marks = text[cut].matches(['"', '“', '”', '„', '(', ')']).count();
    marks.is_multiple_of(2).then_some(cut)
}

/// "Not because X. But because Y" and "is not a flaw but a record" lose all up to the second
/// "because" or "a".
fn up_to_the_turn(words: &[Token], at: usize) -> Option<Span> {
    let (negation, rest) = words[at..].split_first()?;
    let is_article = negation.text.starts_with("kein");
    if !negation.is("not") && !negation.is("nicht") && !is_article {
        return None;
    }
    let first = rest.iter().find(|it| it.is_word())?;
    let turns = |it: &Token| it.is(CONTRASTS) || first.is("because") && it.is("Because");
    let turn = 1 + rest[1..].iter().position(turns)?;
    let second = rest[turn..].iter().find(|it| it.is_word() && !it.is(CONTRASTS))?;
    let is_thing = |it: &Token| it.is([DETERMINERS, GERMAN_DETERMINERS]);
    let follows_copula = words[..at].last().is_some_and(|it| it.is([COPULAS, GERMAN_COPULAS]));
    let is_parallel = first.is(REASONS) && first.is(second.text)
        || follows_copula
            && (is_article || is_thing(first))
            && is_thing(second)
            && !opens_with_clause(&rest[turn + 1..]);
    is_parallel.then_some(Span::new(negation.span.start, second.span.start))
}
