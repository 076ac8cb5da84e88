//! Shifts of negation, certainty, bounds, quantifiers, conditions, causes and attribution.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::alignment::{AFTER, Alignment, BEFORE};
use super::owners::Landmarks;
use super::report::{Change, Difference, Subject};
use super::statement::Statement;
use crate::text::Span;

/// "Could perhaps" hedges once: words of one sense this near each other are one use of it.
const STACK_REACH: usize = 3;

struct Use<'a> {
    statement: &'a Statement<'a>,
    tokens: Range<usize>,
    is_weak: bool,
}

/// The uses on each side, by aspect and sense.
type Uses<'a> = BTreeMap<(&'static str, &'static str), [Vec<Use<'a>>; 2]>;

pub fn compare(alignment: &Alignment, change: &[Vec<usize>; 2]) -> Vec<Difference> {
    let mut uses = Uses::new();
    for side in [BEFORE, AFTER] {
        for statement in alignment.statements(change, side) {
            for marker in &statement.markers {
                let (phrase, tokens) = (marker.phrase, marker.tokens.clone());
                let list = &mut uses.entry((phrase.class, phrase.sense)).or_default()[side];
                match list.last_mut() {
                    Some(last)
                        if phrase.class == "certainty"
                            && std::ptr::eq(last.statement, statement)
                            && tokens.start <= last.tokens.end + STACK_REACH =>
                    {
                        last.is_weak &= marker.is_weak;
                    }
                    _ => list.push(Use { statement, tokens, is_weak: marker.is_weak }),
                }
            }
        }
        let negated = negated_words(alignment, change, side);
        uses.entry(("negation", "not")).or_default()[side].extend(negated);
    }
    let landmarks = Landmarks::of(alignment, change);
    let mut found = reversals(&uses);
    for (&(aspect, _), sides) in &uses {
        let subject = subject_of(aspect);
        for side in [BEFORE, AFTER] {
            let firm: Vec<&Use> = sides[side].iter().filter(|it| !it.is_weak).collect();
            if firm.len() <= sides[1 - side].len() || subject == Subject::Signature && side == AFTER
            {
                continue;
            }
            let odd = odd_one(&firm, &sides[1 - side]);
            found.push(Difference::on(side, subject, odd.span()));
        }
        if let [[old], [new]] = [&sides[BEFORE][..], &sides[AFTER][..]]
            && !old.is_weak
            && !new.is_weak
            && (subject != Subject::Cause || old.first_word() == new.first_word())
            && landmarks.show_a_move((old.statement, &old.tokens), (new.statement, &new.tokens))
        {
            found.push(Difference::new(subject, Change::Shifted, old.span(), new.span()));
        }
    }
    found.extend(reversed_cause(&uses));
    as_substitutions(found)
}

/// "Unsafe" where the other version has "safe".
fn negated_words<'a>(
    alignment: &'a Alignment,
    change: &'a [Vec<usize>; 2],
    side: usize,
) -> Vec<Use<'a>> {
    const PREFIXES: [&str; 7] = ["un", "in", "im", "il", "ir", "dis", "non"];
    const LOOKALIKES: [&str; 8] =
        ["inside", "invaluable", "inform", "income", "input", "insight", "import", "discover"];
    let [own, other] = [side, 1 - side].map(|side| {
        alignment.statements(change, side).flat_map(Statement::words).collect::<HashSet<_>>()
    });
    let is_negated = |word: &str| {
        let mut bases = PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix));
        !other.contains(word)
            && word != "unable"
            && !LOOKALIKES.contains(&word)
            && (bases.any(|base| base.len() >= 4 && other.contains(base) && !own.contains(base))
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

/// "Rose" for "fell".
fn reversals(uses: &Uses) -> Vec<Difference> {
    let reversal = |(&(aspect, sense), [old, new]): (&(&str, &str), &[Vec<Use>; 2])| {
        let (sign, scale) = sense.split_at_checked(1).filter(|_| aspect == "direction")?;
        let mut senses = uses.iter().filter(|((aspect, _), _)| *aspect == "direction");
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
    let [old, new] =
        uses.get(&("cause", "because"))?.each_ref().map(|it| it.iter().find(|it| !it.is_weak));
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

fn subject_of(aspect: &str) -> Subject {
    match aspect {
        "negation" => Subject::Negation,
        "certainty" => Subject::Certainty,
        "bound" => Subject::Bound,
        "quantifier" => Subject::Quantifier,
        "condition" => Subject::Condition,
        "cause" => Subject::Cause,
        "attribution" => Subject::Attribution,
        "direction" => Subject::Direction,
        _ => Subject::Signature,
    }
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
