//! The measured section of `Voice_Profile.md`: markers in plain words, each with a quote.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::background::Background;
use super::fingerprint::{first_and_last, opener_form, sentence_form};
use super::habits::{HABITS, Habit, distinctness};
use super::tally::{Count, Tally};
use super::writing::{GAP, Paragraph};
use super::{Fingerprint, Sample};
use crate::language::Language;
use crate::rules::{Tier, catalog};
use crate::text::words::{capitalized, count_words};
use crate::text::{count, excerpt, plain};

/// The name of the section, for `write_section`.
pub const SECTION: &str = "measured";
pub const PASSAGES_SECTION: &str = "passages";
pub(super) const PASSAGES_HEADING: &str = "## Passages of yours";
/// In each language.
const PASSAGES: usize = 4;
const PASSAGE_WORDS: usize = 170;
const MOST_HABITS: usize = 10;
/// Quotes come from this many words at the start of each sample.
const QUOTED_WORDS: usize = 10_000;
const QUOTE_CHARACTERS: usize = 240;

/// A sentence that can stand as evidence.
struct Quote<'a> {
    text: &'a str,
    sample: &'a Sample,
}

pub fn portrait(fingerprint: &Fingerprint, samples: &[Sample]) -> String {
    let (mut all, mut firsts, mut lasts) = (Vec::new(), Vec::new(), Vec::new());
    for sample in samples {
        let text = sample.main_text();
        // Only what stands in the file as it is: no markup was taken out of it.
        let source =
            sample.text.split_whitespace().take(QUOTED_WORDS).collect::<Vec<_>>().join(" ");
        let quote = |text| Quote { text, sample };
        let sentences = text.iter().flat_map(Paragraph::sentences).take(400);
        let whole = sentences.filter(|it| {
            it.len() <= QUOTE_CHARACTERS && !it.contains([GAP, '{', '=']) && source.contains(it)
        });
        all.extend(whole.map(quote));
        if let Some((first, last)) = first_and_last(text) {
            firsts.extend((!first.contains(GAP)).then(|| quote(first)));
            lasts.extend((!last.contains(GAP)).then(|| quote(last)));
        }
    }
    let ends = [
        end_marker("open", &fingerprint.openers, &firsts, opener_form),
        end_marker("close", &fingerprint.closers, &lasts, sentence_form),
    ];
    let basis = format!(
        "From {} with {}.",
        count(fingerprint.samples, "sample"),
        count(fingerprint.words, "word")
    );
    let mut text = format!("## Measured markers\n\n{}\n", fingerprint.advice().unwrap_or(basis));
    for (heading, markers) in [
        ("Sentences and habits", habit_markers(fingerprint, samples, &all)),
        ("Openers and closers", ends.into_iter().flatten().collect()),
        ("Your words that a tell would flag", tell_markers(fingerprint, &all)),
    ] {
        if !markers.is_empty() {
            text += &format!("\n### {heading}\n\n{}", markers.concat());
        }
    }
    text
}

/// A run of whole paragraphs from each of a few samples. A model takes a voice from these far better
/// than from figures.
pub fn passages(samples: &[Sample]) -> Option<String> {
    let mut runs: Vec<(&[Paragraph], &Sample)> = Vec::new();
    for sample in samples {
        let text = sample.main_text();
        let is_quotable = |it: &Paragraph| it.is_running_text() && !it.text.contains(GAP);
        let stretches = text.split(|it| !is_quotable(it));
        let starts =
            stretches.flat_map(|run| (0..run.len()).map(move |start| &run[start..])).take(50);
        let longest = starts.map(passage_from).min_by_key(|it| Reverse(worth(it)));
        runs.extend(longest.filter(|it| !it.is_empty()).map(|it| (it, sample)));
    }
    runs.sort_by_key(|it| Reverse(worth(it.0)));
    let chosen = [Language::English, Language::German].into_iter().flat_map(|language| {
        runs.iter().filter(move |it| it.1.language == language).take(PASSAGES)
    });
    let quoted = chosen.map(|(run, sample)| {
        let lines: Vec<String> =
            run.iter().map(|it| format!("> {}\n", plain::markdown(&it.text))).collect();
        format!("\nFrom {}:\n\n{}", plain::markdown(&name(sample)), lines.join(">\n"))
    });
    let quoted: String = quoted.collect();
    let introduction =
        "Your judge reads these when it writes for you. Replace or delete them as you like.";
    (!quoted.is_empty()).then(|| format!("{PASSAGES_HEADING}\n\n{introduction}\n{quoted}"))
}

/// As many of the first paragraphs as fit a passage.
fn passage_from(run: &[Paragraph]) -> &[Paragraph] {
    let mut words = 0;
    let fits = |it: &&Paragraph| {
        words += it.words;
        words <= PASSAGE_WORDS
    };
    &run[..run.iter().take_while(fits).count()]
}

fn name(sample: &Sample) -> String {
    excerpt(&sample.path.file_name().unwrap_or_default().to_string_lossy(), 60)
}

/// How much a run shows of its writer, in coarse steps. A paragraph that quotes shows someone else.
fn worth(run: &[Paragraph]) -> usize {
    let own = run.iter().filter(|it| !it.text.contains(['"', '“', '„', '»']));
    own.map(|it| it.words).sum::<usize>() / 30
}

fn marker(claim: &str, quote: &Quote) -> String {
    let text = excerpt(quote.text, QUOTE_CHARACTERS);
    format!("- {}: “{text}” ({})\n", capitalized(claim), name(quote.sample))
}

fn habit_markers(fingerprint: &Fingerprint, samples: &[Sample], quotes: &[Quote]) -> Vec<String> {
    let pooled = Tally::of(samples.iter().flat_map(Sample::main_text));
    let main = fingerprint.styles.iter().max_by_key(|(_, style)| style.words);
    let distinct = |index: usize| {
        main.map_or(0.0, |(&language, style)| {
            distinctness(&style.habits, index, &Background::of(language).habits)
        })
    };
    let mut ranked: Vec<(usize, &Habit)> = HABITS.iter().enumerate().skip(1).collect();
    ranked.sort_by(|a, b| distinct(b.0).total_cmp(&distinct(a.0)));

    // Whether a sentence shows each habit never, once or more often.
    let uses = |sentence: &str| {
        let tally = Tally::of_sentence(sentence);
        std::array::from_fn(|habit| tally[HABITS[habit].count].min(2) as u8)
    };
    let mut unused: Vec<(&Quote, [u8; HABITS.len()])> =
        quotes.iter().map(|it| (it, uses(it.text))).collect();
    let typical = HABITS[0].figure(&pooled).and_then(|length| {
        let nearest = quotes
            .iter()
            .min_by_key(|it| count_words(it.text).abs_diff(length.round() as usize))?;
        Some(marker(&HABITS[0].of_the_writer(length), nearest))
    });
    let shown = ranked.into_iter().filter(|(_, habit)| {
        habit.relevance > 0.5
            && !matches!(habit.count, Count::SentenceWords | Count::ParagraphWords)
            && pooled[habit.count] >= 2
            && habit.figure(&pooled) >= Some(2.5)
    });
    let others = shown.filter_map(|(at, habit)| {
        let strength = |(quote, uses): &(&Quote, [u8; HABITS.len()])| {
            (uses[at], Reverse(count_words(quote.text).abs_diff(12)))
        };
        let best = (0..unused.len()).max_by_key(|&index| strength(&unused[index]))?;
        let quote = (unused[best].1[at] > 0).then(|| unused.remove(best).0)?;
        Some(marker(&habit.of_the_writer(habit.figure(&pooled)?), quote))
    });
    typical.into_iter().chain(others.take(MOST_HABITS)).collect()
}

fn end_marker(
    verb: &str,
    forms: &BTreeMap<String, usize>,
    quotes: &[Quote],
    form_of: fn(&str) -> &'static str,
) -> Option<String> {
    let (form, times) = forms.iter().max_by_key(|it| it.1)?;
    let total: usize = forms.values().sum();
    let quote =
        quotes.iter().filter(|it| form_of(it.text) == form).min_by_key(|it| it.text.len())?;
    let manner = match form.as_str() {
        "first person" => "in the first person".to_owned(),
        "exclamation" => "with an exclamation".to_owned(),
        form => format!("with a {form}"),
    };
    Some(marker(&format!("you {verb} {manner} in {times} of {}", count(total, "sample")), quote))
}

fn tell_markers(fingerprint: &Fingerprint, quotes: &[Quote]) -> Vec<String> {
    let strict = fingerprint
        .tells
        .iter()
        .filter(|(id, _)| catalog::find(id).is_some_and(|it| it.tier == Some(Tier::Strict)));
    let habitual =
        strict.flat_map(|it| it.1).filter(|(_, uses)| **uses >= super::conflicts::HABIT_USES);
    habitual
        .filter_map(|(wording, uses)| {
            let quote = quotes.iter().find(|it| it.text.to_lowercase().contains(wording))?;
            Some(marker(&format!("you write `{wording}` {uses} times"), quote))
        })
        .collect()
}
