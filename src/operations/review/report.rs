//! A review as the writer reads it.

use std::collections::BTreeMap;

use super::{Review, ReviewVerdict};
use crate::operations::links::{LineLink, line_label};
use crate::operations::paragraphs::Paragraphs;
use crate::operations::rewrite::Rewritten;
use crate::text::words::capitalized;
use crate::text::{LineIndex, Span, plain};
use crate::voice::signals::DENSITY_LIMIT;

const MOST_FLAGS_OF_A_FAMILY: usize = 50;
const HOW_TO_APPLY: &str = "`voicegate review --write` applies these. In an editor, choose “Apply \
    the review's rewrites”.\n";

impl Review {
    /// One short sentence, for a notification.
    pub fn headline(&self) -> String {
        match self.verdict {
            Some(verdict) => format!("Voice review: {}.", verdict.name()),
            None if self.not_judged.is_some() => "Voice review: no judge scored it.".to_owned(),
            None => "Voice review: no verdict without a profile.".to_owned(),
        }
    }

    fn because(&self) -> String {
        if self.verdict.is_some() { format!("it has {}", self.signal) } else { self.signal.clone() }
    }

    fn next_step(&self) -> &'static str {
        if self.verdict != Some(ReviewVerdict::Rewrite) {
            return "";
        }
        "\nMending single passages will not be enough. `voicegate rewrite --voice` recasts the whole \
         draft, and so does “Rewrite the whole draft in my voice” in an editor.\n"
    }

    /// The report, without the sections that have nothing to say. `text` is the text that was reviewed.
    pub fn markdown(&self, text: &str, link: LineLink) -> String {
        let page = Page { text, index: LineIndex::new(text), link, paragraphs: &self.paragraphs };
        let verdict = self.verdict.map_or("none", |it| it.name());
        let cost =
            self.judge.as_ref().map(|it| format!("{}: {}.\n", plain::markdown(it), self.usage));
        let clusters = self
            .clusters
            .iter()
            .map(|it| format!("- {}: {}\n", page.line(it.paragraph), it.contents()));
        let sections = [
            ("Profile", self.basis()),
            ("Fingerprint", self.fingerprint(&page)),
            ("Diagnostic scores", self.score_table(&page)),
            ("Generic or flattened patterns", self.flag_list(&page)),
            ("Positive register", self.register(&page)),
            ("Density signal", self.density_list()),
            ("Cluster warnings", clusters.collect()),
            ("Verdict", format!("**{verdict}**, as {}.\n{}", self.because(), self.next_step())),
            ("Targeted rewrites", self.rewrite_list(&page)),
            ("Judge", cost.unwrap_or_default()),
        ];
        let sections = sections
            .iter()
            .filter(|it| !it.1.is_empty())
            .map(|(title, body)| format!("\n## {title}\n\n{body}"));
        format!(
            "# Voice review: {}\n{}",
            self.verdict.map_or("no verdict", |it| it.name()),
            sections.collect::<String>()
        )
    }

    fn basis(&self) -> String {
        let mut lines = vec![match self.has_profile {
            true => format!("The profile in {} is loaded.", plain::markdown(self.profile_folder.as_deref().unwrap_or_default())),
            false => "MISSING: this is a profile-less scan for tells. “Learn my voice” in an editor, or `voicegate profile build`, makes a profile.".to_owned(),
        }];
        lines.extend(self.no_match.map(|it| format!("{it}.")));
        if let Some(found) = &self.voice_match {
            let reasons = found.reasons.iter().map(|it| format!("- {}", plain::markdown(it)));
            lines.extend([found.summary(), reasons.collect::<Vec<_>>().join("\n")]);
        }
        lines.extend(self.not_judged.iter().map(|it| {
            format!("Only the mechanical half ran, so there is no PASS. {}", plain::markdown(&it.0))
        }));
        lines.join("\n\n") + "\n"
    }

    fn fingerprint(&self, page: &Page) -> String {
        let most: String = self
            .assessment
            .most_like
            .iter()
            .map(|&it| format!("1. {}\n", page.quote(it)))
            .collect();
        let least = self
            .assessment
            .least_like
            .iter()
            .map(|(span, why)| format!("1. {}: {}\n", page.quote(*span), plain::markdown(why)));
        let lists = [("Most", most), ("Least", least.collect())];
        let filled = lists.iter().filter(|it| !it.1.is_empty());
        let titled = filled.map(|(title, list)| format!("{title} like you:\n\n{list}"));
        titled.collect::<Vec<_>>().join("\n")
    }

    fn score_table(&self, page: &Page) -> String {
        if self.assessment.scores.is_empty() {
            return String::new();
        }
        let rows = self.assessment.scores.iter().map(|it| {
            format!(
                "| {}. {} | {} of 5 | {} | {} |\n",
                it.dimension.number(),
                it.dimension.title(),
                it.value,
                it.evidence.map_or("nothing to quote".to_owned(), |span| page.quote(span)),
                plain::markdown(&it.reason)
            )
        });
        format!(
            "| Dimension | Score | Evidence | Why |\n|---|---|---|---|\n{}",
            rows.collect::<String>()
        )
    }

    fn flag_list(&self, page: &Page) -> String {
        let mut families: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        self.flags.iter().for_each(|it| families.entry(&it.family).or_default().push(it));
        let groups = families.iter().map(|(family, flags)| {
            let items = flags.iter().take(MOST_FLAGS_OF_A_FAMILY).map(|it| {
                let source =
                    it.rule.as_ref().map_or("the judge".to_owned(), |rule| format!("`{rule}`"));
                format!("- {}: {} ({source})\n", page.quote(it.span), plain::markdown(&it.says))
            });
            let rest = flags
                .len()
                .checked_sub(MOST_FLAGS_OF_A_FAMILY + 1)
                .map(|it| format!("- And {} more.\n", it + 1));
            format!("**{family}**\n\n{}", items.chain(rest).collect::<String>())
        });
        groups.collect::<Vec<_>>().join("\n")
    }

    fn register(&self, page: &Page) -> String {
        let items = self.assessment.markers.iter().map(|(marker, span)| {
            let shown =
                span.map_or("absent".to_owned(), |span| format!("present in {}", page.quote(span)));
            format!("- {}: {shown}\n", plain::markdown(marker.trim_end_matches('.')))
        });
        items.collect()
    }

    fn density_list(&self) -> String {
        let density = self.density;
        if density.hits == 0 {
            return String::new();
        }
        format!(
            "- Flagged constructions: {}\n- Words: {}\n- Density: {:.2} per 100 words\n- Threshold: above \
             {DENSITY_LIMIT}.0, from 150 words and 3 constructions on\n- Density warning: {}\n",
            density.hits,
            density.words,
            density.per_100_words(),
            if density.warns() { "YES" } else { "NO" }
        )
    }

    fn rewrite_list(&self, page: &Page) -> String {
        let item = |Rewritten { span, result, .. }: &Rewritten| match result {
            Err(refusal) => {
                format!("{}: {}\n", page.quote(*span), plain::markdown(&refusal.to_string()))
            }
            Ok(it) => {
                let [title, before, after] =
                    [&it.title, &it.before, &it.after].map(|it| plain::markdown(it));
                let after = if after.is_empty() { "(cut)" } else { &after };
                let notes: String = it
                    .warnings
                    .iter()
                    .chain(&it.remaining)
                    .map(|it| format!("Look at this: {it}"))
                    .chain(it.changes())
                    .map(|it| format!("- {}\n", plain::markdown(&it)))
                    .collect();
                format!(
                    "{}, {}: {title}\n\n- Before: {before}\n- After: {after}\n{notes}",
                    page.line(it.span),
                    it.status().name()
                )
            }
        };
        let rest = (self.rewrites_left_over > 0).then(|| {
            format!("{} more are left to `voicegate rewrite`.\n", self.rewrites_left_over)
        });
        let how = self.proposals().next().map(|_| HOW_TO_APPLY.to_owned());
        self.rewrites.iter().map(item).chain(rest).chain(how).collect::<Vec<_>>().join("\n")
    }
}

struct Page<'a> {
    text: &'a str,
    index: LineIndex<'a>,
    link: LineLink<'a>,
    paragraphs: &'a Paragraphs,
}

impl Page<'_> {
    fn line(&self, span: Span) -> String {
        match self.paragraphs.at(span.start) {
            Some(paragraph) => plain::markdown(&capitalized(&paragraph.to_string())),
            None => line_label(self.index.locate(span.start), self.link),
        }
    }

    fn quote(&self, span: Span) -> String {
        format!(
            "{} ({})",
            plain::markdown(&format!("“{}”", plain::shortened(&self.text[span], 200))),
            self.line(span)
        )
    }
}
