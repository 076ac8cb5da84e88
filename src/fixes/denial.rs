//! Drops the denial from "It's not X. It's Y.", so that Y stands with the subject that "it" has.

use super::Site;
use super::site::source_fix;
use crate::analysis::Analysis;
use crate::document::{Block, BlockKind};
use crate::language::grammar::{is_adjective, is_function_word, opens_with_clause};
use crate::language::lexicon::denials::{
    CONTRASTS, COUNTERPARTS, COUNTING, GERMAN_MINIMIZERS, INTENSIFIERS, LEANING, MINIMIZERS,
    REASONS, ROLES, SOUGHT, VERDICTS,
};
use crate::language::lexicon::grammar::{
    CONJUNCTIONS, COPULAS, DEFINITE_ARTICLES, DETERMINERS, GERMAN_COPULAS, GERMAN_DETERMINERS,
    GERMAN_INDEFINITE_ARTICLES, GERMAN_POSSESSIVES, GERMAN_PREPOSITIONS, INDEFINITE_ARTICLES,
    POSSESSIVES, PREPOSITIONS, QUANTIFIERS, QUESTION_WORDS, SUBJECTS,
};
use crate::language::{Class, Token, tokens};
use crate::rules::fold::Folded;
use crate::rules::{Denial, Finding, Fix, Inspected};
use crate::text::words::capitalized;
use crate::text::{Edit, Span};

const TITLE: &str = "Drop the denial";

pub fn fix(analysis: &Analysis, finding: &Finding) -> Option<Fix> {
    if let [first, second] = analysis.document.blocks_at(finding.span) {
        return across_paragraphs(analysis, finding, first, second);
    }
    let site = Site::of(analysis, finding)?;
    let hit = Span::new(site.hit.start - site.sentence.start, site.hit.end - site.sentence.start);
    let Edit { span, text } = edit(&site.text()[site.sentence], hit)?;
    let cut = span.shifted(site.sentence.start);
    let is_first = text.is_empty() && opens_sentence(&site.text()[site.sentence.start..cut.start]);
    let capital = site.capitalize(cut.end).filter(|_| is_first);
    let edits = [Edit::replace(cut, text)].into_iter().chain(capital);
    site.fix(TITLE.to_owned(), edits.collect(), false)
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
    let Edit { span: cut, text: subject } = edit(&joined, Span::new(0, joined.len()))?;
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
    let is_first = subject.is_empty()
        && opens_sentence(&joined[..cut.start])
        && joined[cut].starts_with(char::is_uppercase);
    let text =
        if is_first { capitalized(&second.text[next]) } else { subject + &second.text[next] };
    let hides_something = document.text[span].contains(['<', '%', '[', '`']);
    let edits = vec![Edit::replace(span, text)];
    source_fix(analysis, finding, TITLE.to_owned(), edits).filter(|_| !hides_something)
}

fn opens_sentence(lead: &str) -> bool {
    !lead.contains(char::is_alphanumeric)
}

/// The edit of `text` for the construction at `hit`.
fn edit(text: &str, hit: Span) -> Option<Edit> {
    let folded = Folded::of_text(text);
    let inspected = Inspected::new(&folded, BlockKind::Paragraph);
    let denial = inspected.denials().iter().find(|it| folded.original(it.span).overlaps(hit));
    let words = tokens(&folded.text, Span::new(0, folded.text.len()));
    let start = words.iter().position(|it| folded.original(it.span).overlaps(hit))?;
    let (cut, subject) = match denial {
        Some(denial) => Halves::of(denial, &folded, &words).mend(&folded, text)?,
        None => ((start..words.len()).find_map(|at| up_to_the_turn(&words, at))?, String::new()),
    };
    let cut = folded.original(cut);
    // Half of a pair of quote marks or brackets must not go.
    let marks = text[cut].matches(['"', '“', '”', '„', '(', ')']).count();
    if !marks.is_multiple_of(2) {
        None
    } else if subject.is_empty() {
        Some(deletion(text, cut))
    } else {
        Some(Edit::replace(cut, subject))
    }
}

/// In "When it rains, we don't stop. We slow down." the second "We" loses its capital.
fn deletion(text: &str, cut: Span) -> Edit {
    let is_within_sentence =
        !opens_sentence(&text[..cut.start]) && text[cut].starts_with(char::is_lowercase);
    match tokens(text, Span::new(cut.end, text.len())).first() {
        Some(next)
            if is_within_sentence
                && next.is_capitalized()
                && is_function_word(next)
                && !next.is("I") =>
        {
            Edit::replace(Span::new(cut.start, next.span.end), next.text.to_lowercase())
        }
        _ => Edit::delete(cut),
    }
}

/// "But your camera isn't | the problem | . It's | your lighting."
struct Halves<'a> {
    denial: &'a Denial,
    lead: &'a [Token<'a>],
    denied: &'a [Token<'a>],
    answer: &'a [Token<'a>],
    asserted: &'a [Token<'a>],
}

impl<'a> Halves<'a> {
    fn of(denial: &'a Denial, folded: &Folded, words: &'a [Token<'a>]) -> Halves<'a> {
        let within = |span: Span| {
            let rest = &words[words.partition_point(|it| it.span.start < span.start)..];
            &rest[..rest.partition_point(|it| it.span.start < span.end)]
        };
        let whole = folded.sentences_around(denial.span);
        let rest = within(Span::new(denial.answer.end, whole.end));
        let denied = within(denial.denied);
        Halves {
            denial,
            lead: within(Span::new(whole.start, denial.denied.start)),
            denied: &denied[denied.iter().take_while(|it| it.is(INTENSIFIERS)).count()..],
            answer: within(denial.answer),
            asserted: rest.split(Token::ends_clause).next().unwrap_or(rest),
        }
    }

    /// What goes of the folded text, and what takes its place.
    fn mend(&self, folded: &Folded, text: &str) -> Option<(Span, String)> {
        if self.leans_on_first_half() || self.narrows_subject() || self.answers_inner_subject() {
            return None;
        } else if !self.may_change_subject() {
            return Some((self.denial.cut?, String::new()));
        }
        let (subject, opens_sentence) = self.subject()?;
        if self.asserted.last()?.is(COUNTING) {
            return Some((Span::new(subject.span.start, self.denial.answer.start), String::new()));
        } else if !self.names_what_is_sought() {
            return None;
        }
        let sought = &text[folded.original(self.denied[0].through(self.denied.last()?))];
        let verb = self.answer.last()?;
        let new = format!("{sought} {}", if verb.is("'s") { "is" } else { verb.text });
        let has_capital = opens_sentence && subject.is_capitalized();
        Some((subject.through(verb), if has_capital { capitalized(&new) } else { new }))
    }

    /// "We ship it", "It's the opposite", "It's four."
    fn leans_on_first_half(&self) -> bool {
        let words = self.asserted;
        let has_object_it = match words {
            [first, ..] if first.is("it") => true,
            [first, second, ..] => second.is("it") && !first.is(QUESTION_WORDS),
            _ => false,
        };
        let is_bare_count = words.first().is_some_and(|it| it.is(QUANTIFIERS))
            && !words.get(1).is_some_and(Token::is_word);
        has_object_it || is_bare_count || words.iter().take(4).any(|it| it.is(LEANING))
    }

    /// In "The trouble isn't that oak is weak. It's strong." the "it" is the oak.
    fn answers_inner_subject(&self) -> bool {
        let opens_thing = |it: &Token| it.is([QUESTION_WORDS, DETERMINERS]);
        self.denial.is_copula
            && self.denied.first().is_some_and(|it| it.is("that"))
            && !self.asserted.first().is_some_and(opens_thing)
    }

    /// "The best work doesn't win. The best-known work wins."
    fn narrows_subject(&self) -> bool {
        let is_new =
            |word: &Token| !word.is("real") && !self.lead.iter().any(|it| it.is(word.text));
        matches!(self.answer, [_, attributes @ .., _, _] if attributes.iter().any(is_new))
    }

    /// Whether the second half's "it" can stand for something else than the first half's subject.
    fn may_change_subject(&self) -> bool {
        let ([pronoun, _], [first, ..], [second, ..]) = (self.answer, self.denied, self.asserted)
        else {
            return false;
        };
        let is_loose = (pronoun.is("it") || pronoun.is("es") || pronoun.is("das"))
            && !self.lead.iter().any(|it| it.is(pronoun.text));
        let keeps_subject = self.has_role_as_subject()
            || self.lead.iter().any(|it| it.is([MINIMIZERS, GERMAN_MINIMIZERS]))
            || matches!(self.asserted, [_, noun] if noun.is(COUNTERPARTS));
        let picks_out = |it: &Token| {
            it.is([DEFINITE_ARTICLES, POSSESSIVES, GERMAN_POSSESSIVES, QUESTION_WORDS])
        };
        // "Glue isn't to blame. It's the wood."
        let is_quality = is_adjective(first) && self.denied.len() == 1
            || first.is([VERDICTS, PREPOSITIONS, GERMAN_PREPOSITIONS]) && !first.is(second.text)
            || self.denied.len() == 1 && !first.is_capitalized() && picks_out(second);
        self.denial.is_copula
            && is_loose
            && !keeps_subject
            && (picks_out(first) || is_quality && !is_adjective(second))
    }

    /// "The goal isn't the medal", but not "Your job isn't the problem".
    fn has_role_as_subject(&self) -> bool {
        let lead_has = |class: Class| self.lead.iter().any(|it| it.is(class));
        (lead_has(SOUGHT) || lead_has(ROLES) && lead_has(DEFINITE_ARTICLES))
            && !self.denied.iter().any(|it| it.is(SOUGHT))
    }

    /// The subject's first word, if nothing but the subject stands before the verb, and whether it
    /// is the sentence's first.
    fn subject(&self) -> Option<(&'a Token<'a>, bool)> {
        let start = self.lead.iter().position(|it| it.is_word() && !it.is(CONJUNCTIONS))?;
        let (before, words) = self.lead.split_at(start);
        let is_plain = words.len() <= 7 && words.iter().all(|it| it.is_word() && !it.is(SUBJECTS));
        is_plain.then(|| (&words[0], !before.iter().any(Token::is_word)))
    }

    /// Whether "the problem" is denied, and the second half names a thing that could be it.
    fn names_what_is_sought(&self) -> bool {
        let ([article, .., head], [first, ..]) = (self.denied, self.asserted) else { return false };
        // "It's a tool", "It's your teacher" and "It's harmless" speak of the first subject after all.
        let describes = first.is([INDEFINITE_ARTICLES, GERMAN_INDEFINITE_ARTICLES, PREPOSITIONS])
            || self.asserted.iter().take(3).any(|it| it.is(ROLES))
            || self.asserted.len() == 1 && is_adjective(first);
        article.is(DEFINITE_ARTICLES) && self.denied.len() <= 3 && head.is(SOUGHT) && !describes
    }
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
            && !second.is(LEANING)
            && !opens_with_clause(&rest[turn + 1..]);
    is_parallel.then_some(Span::new(negation.span.start, second.span.start))
}
