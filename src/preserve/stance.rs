//! Shifts of negation, certainty, bounds, rankings, quantifiers, conditions, causes and attribution.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::alignment::{AFTER, Alignment, BEFORE};
use super::owners::Landmarks;
use super::report::{Change, Difference, Subject};
use super::statement::Statement;
use super::turnover::Turnover;
use crate::language::lexicon::preserve::{NEGATING_PREFIXES, NOT_NEGATED};
use crate::text::{Span, SpanSet};

/// "Could perhaps" hedges once: words of one sense this near each other are one use of it.
const STACK_REACH: usize = 3;

struct Use<'a> {
    statement: &'a Statement<'a>,
    tokens: Range<usize>,
    is_weak: bool,
}

/// The uses on each side, by aspect and sense.
type Uses<'a> = BTreeMap<(Subject, &'static str), [Vec<Use<'a>>; 2]>;

/// The words of `to_go`, in the earlier version, may go.
pub fn compare(
    alignment: &Alignment,
    change: &[Vec<usize>; 2],
    turnover: &Turnover,
    to_go: &SpanSet,
) -> Vec<Difference> {
    let kept: HashSet<u64> =
        alignment.statements(change, AFTER).flat_map(|it| &it.stems).flatten().copied().collect();
    let mut uses = Uses::new();
    for side in [BEFORE, AFTER] {
        for statement in alignment.statements(change, side) {
            for marker in &statement.markers {
                let (subject, tokens) = (marker.subject, marker.tokens.clone());
                // A flagged denial may go only with what it denies.
                let may_go = side == BEFORE
                    && to_go.overlaps(statement.span(&tokens))
                    && (subject != Subject::Negation || !is_still_said(statement, &tokens, &kept));
                let is_weak = marker.is_weak || may_go;
                let list = &mut uses.entry((subject, marker.sense)).or_default()[side];
                match list.last_mut() {
                    Some(last)
                        if subject == Subject::Certainty
                            && std::ptr::eq(last.statement, statement)
                            && tokens.start <= last.tokens.end + STACK_REACH =>
                    {
                        last.is_weak &= is_weak;
                    }
                    _ => list.push(Use { statement, tokens, is_weak }),
                }
            }
        }
        let negated = negated_words(alignment, change, side);
        uses.entry((Subject::Negation, "not")).or_default()[side].extend(negated);
    }
    let landmarks = Landmarks::of(alignment, change);
    let mut found = if turnover.is_rewording() { Vec::new() } else { reversals(&uses) };
    let mut mild = Vec::new();
    for (&(subject, sense), sides) in &uses {
        for side in [BEFORE, AFTER] {
            let firm: Vec<&Use> = sides[side].iter().filter(|it| !it.is_weak).collect();
            if firm.len() <= sides[1 - side].len() || subject == Subject::Signature && side == AFTER
            {
                continue;
            }
            let odd = odd_one(&firm, &sides[1 - side]);
            let difference = Difference::on(side, subject, odd.span());
            // A sentence that is split says its "must" twice, and two that are joined say it once.
            let is_regrouped =
                !sides[1 - side].is_empty() && change[side].len() > change[1 - side].len();
            // Unlike "if", an "although" that joins two sentences leaves both as true as they were.
            let is_joint = sense == "despite" && change[side].len() < change[1 - side].len();
            if (turnover.is_rewording() || is_regrouped || is_joint)
                && is_easily_reworded(subject, sense, side)
            {
                mild.push((difference.before, difference.after));
            }
            found.push(difference);
        }
        if let [[old], [new]] = [&sides[BEFORE][..], &sides[AFTER][..]]
            && !old.is_weak
            && !new.is_weak
            && (subject == Subject::Negation || turnover.is_empty())
            && (subject != Subject::Cause || old.first_word() == new.first_word())
            && landmarks.show_a_move((old.statement, &old.tokens), (new.statement, &new.tokens))
        {
            found.push(Difference::new(subject, Change::Shifted, old.span(), new.span()));
        }
    }
    found.extend(reversed_cause(&uses));
    let mut found = as_substitutions(found);
    let mild: HashSet<_> = mild.into_iter().collect();
    found.retain(|it| !mild.contains(&(it.before, it.after)));
    found
}

/// Senses that plain words often carry: "was subject to" for "required", "repeatedly" for "many
/// times". They count in a rewording only where one takes the place of another.
fn is_easily_reworded(subject: Subject, sense: &str, side: usize) -> bool {
    match subject {
        Subject::Certainty => match sense {
            "able" | "required" | "advised" | "permitted" | "intended" | "attempted" => true,
            _ => side == AFTER && sense == "possible",
        },
        Subject::Bound => matches!(sense, "before" | "after"),
        Subject::Quantifier => match sense {
            "all" | "many" | "some" | "often" => true,
            _ => side == AFTER && !matches!(sense, "always" | "never" | "most"),
        },
        Subject::Condition => sense == "despite" || side == AFTER,
        Subject::Cause | Subject::Attribution => side == AFTER,
        _ => false,
    }
}

/// Whether the words that a negation denies are all in `kept`.
fn is_still_said(statement: &Statement, negation: &Range<usize>, kept: &HashSet<u64>) -> bool {
    let rest = (negation.end..).take_while(|&at| !statement.ends_clause(at));
    let denied: Vec<u64> = rest.filter_map(|at| statement.stems[at]).collect();
    !denied.is_empty() && denied.iter().all(|it| kept.contains(it))
}

/// "Unsafe" where the other version has "safe".
fn negated_words<'a>(
    alignment: &'a Alignment,
    change: &'a [Vec<usize>; 2],
    side: usize,
) -> Vec<Use<'a>> {
    let [own, other] = [side, 1 - side].map(|side| {
        alignment.statements(change, side).flat_map(Statement::words).collect::<HashSet<_>>()
    });
    let is_only_in_other = |base: &str| {
        let forms = [Some(base), base.strip_suffix('d'), base.strip_suffix("ed")];
        forms.into_iter().flatten().any(|it| other.contains(it) && !own.contains(it))
    };
    let is_negated = |word: &str| {
        let mut bases = NEGATING_PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix));
        !other.contains(word)
            && !NOT_NEGATED.contains(word)
            && (bases.any(|base| base.len() >= 4 && is_only_in_other(base))
                || word
                    .strip_suffix("less")
                    .is_some_and(|it| other.contains(format!("{it}ful").as_str())))
    };
    let found = alignment.statements(change, side).flat_map(|statement| {
        let places = (0..statement.tokens.len()).filter(|&at| is_negated(statement.word(at)));
        places.map(move |at| Use { statement, tokens: at..at + 1, is_weak: false })
    });
    found.collect()
}

/// The use whose next word no use on the other side has.
fn odd_one<'a>(own: &[&'a Use<'a>], other: &[Use]) -> &'a Use<'a> {
    let kept: HashSet<&str> = other.iter().map(Use::next_word).collect();
    own.iter().find(|it| !kept.contains(it.next_word())).unwrap_or(&own[0])
}

/// "Or" for "and", "by 5%" for "to 5%".
fn reversals(uses: &Uses) -> Vec<Difference> {
    let reversal = |(&(aspect, sense), [old, new]): (&(Subject, &str), &[Vec<Use>; 2])| {
        let (sign, scale) = sense.split_at_checked(1).filter(|_| aspect == Subject::Direction)?;
        let mut senses = uses.iter().filter(|((aspect, _), _)| *aspect == Subject::Direction);
        let (_, [was, is]) =
            senses.find(|((_, it), _)| it.ends_with(scale) && !it.starts_with(sign))?;
        (old.len() > new.len() && is.len() > was.len()).then(|| {
            Difference::new(Subject::Direction, Change::Changed, old[0].span(), is[0].span())
        })
    };
    uses.iter().filter_map(reversal).collect()
}

/// "A caused B" for "B caused A".
fn reversed_cause(uses: &Uses) -> Option<Difference> {
    let [old, new] = uses
        .get(&(Subject::Cause, "because"))?
        .each_ref()
        .map(|it| it.iter().find(|it| !it.is_weak));
    let (old, new) = old.zip(new).filter(|(old, new)| old.first_word() == new.first_word())?;
    let is_passive = |it: &Use| it.next_word() == "by";
    let [[cause, effect], [new_cause, new_effect]] = [old, new].map(|it| {
        let stems = &it.statement.stems;
        [&stems[..it.tokens.start], &stems[it.tokens.end..]]
            .map(|half| half.iter().flatten().collect::<HashSet<_>>())
    });
    let crossed = |from: &HashSet<_>, to: &HashSet<_>, same: &HashSet<_>| {
        from.intersection(to).count() > from.intersection(same).count()
    };
    let is_reversed =
        crossed(&cause, &new_effect, &new_cause) && crossed(&effect, &new_cause, &new_effect);
    (is_reversed && is_passive(old) == is_passive(new))
        .then(|| Difference::new(Subject::Cause, Change::Shifted, old.span(), new.span()))
}

/// A loss and an addition of one aspect are one change: "some" became "all".
fn as_substitutions(found: Vec<Difference>) -> Vec<Difference> {
    let (mut added, mut rest): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|it| it.change == Change::Invented);
    for lost in rest.iter_mut().filter(|it| it.change == Change::Lost) {
        if let Some(index) = added.iter().position(|it| it.subject == lost.subject) {
            (lost.change, lost.after) = (Change::Changed, added.remove(index).after);
        }
    }
    rest.extend(added);
    rest
}

impl Use<'_> {
    fn span(&self) -> Span {
        self.statement.span(&self.tokens)
    }

    fn first_word(&self) -> &str {
        self.statement.word(self.tokens.start)
    }

    fn next_word(&self) -> &str {
        self.statement.word(self.tokens.end)
    }
}
