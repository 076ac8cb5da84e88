//! Takes what several questions repeat, such as the script and the canon, out of their prompts.

use std::collections::BTreeMap;
use std::ops::Range;

use super::OpenQuestion;

/// Texts by name. In a prompt, `{{shared.NAME}}` stands for one.
pub type Shared = BTreeMap<String, String>;

/// Less than this is shorter than its name and its entry.
const FEWEST_BYTES: usize = 40;

/// A tagged text or a paragraph of instructions, or several in a row.
struct Part<'a> {
    kind: &'a str,
    place: Range<usize>,
    /// For each question, whether its prompt has this part.
    holders: Vec<bool>,
}

/// Puts a name in place of each text that more than one prompt holds. Filling the names in gives
/// the prompts back.
pub fn share(questions: &mut [OpenQuestion]) -> Shared {
    let prompts: Vec<String> = questions.iter().map(|it| it.prompt.clone()).collect();
    let mut shared = Shared::new();
    for (question, prompt) in questions.iter_mut().zip(&prompts) {
        let (mut shortened, mut copied) = (String::new(), 0);
        for Part { kind, place, .. } in parts(prompt, &prompts) {
            let text = &prompt[place.clone()];
            let is_repeated = prompts.iter().filter(|it| it.contains(text)).count() > 1;
            if is_repeated && text.len() >= FEWEST_BYTES {
                shortened += &prompt[copied..place.start];
                shortened += &format!("{{{{shared.{}}}}}", name_of(text, kind, &mut shared));
                copied = place.end;
            }
        }
        question.prompt = shortened + &prompt[copied..];
    }
    shared
}

/// Paragraphs of instructions that the same questions hold make one part.
fn parts<'a>(prompt: &'a str, prompts: &[String]) -> Vec<Part<'a>> {
    const INSTRUCTIONS: &str = "instructions";
    let mut parts: Vec<Part> = Vec::new();
    let mut rest = prompt.trim_start();
    while !rest.is_empty() {
        let (kind, text) = tagged(rest).unwrap_or_else(|| (INSTRUCTIONS, paragraph(rest)));
        let start = prompt.len() - rest.len();
        let place = start..start + text.len();
        let holders: Vec<bool> = prompts.iter().map(|it| it.contains(text)).collect();
        match parts.last_mut() {
            Some(last) if [last.kind, kind] == [INSTRUCTIONS; 2] && last.holders == holders => {
                last.place.end = place.end;
            }
            _ => parts.push(Part { kind, place, holders }),
        }
        rest = rest[text.len()..].trim_start();
    }
    parts
}

/// The tag and the whole of what [`super::fenced`] made, if `text` starts with that.
fn tagged(text: &str) -> Option<(&str, &str)> {
    let tag = text.lines().next()?.strip_prefix('<')?.strip_suffix('>')?;
    let closing = format!("\n</{tag}>");
    Some((tag, &text[..text.find(&closing)? + closing.len()]))
}

/// Up to a blank line or a tag.
fn paragraph(text: &str) -> &str {
    let ends = ["\n\n", "\n<"].into_iter().filter_map(|end| text.find(end));
    text[..ends.min().unwrap_or(text.len())].trim_end()
}

/// `kind`, with a number if another text has that name.
fn name_of(text: &str, kind: &str, shared: &mut Shared) -> String {
    let (mut name, mut number) = (kind.to_owned(), 1);
    while shared.entry(name.clone()).or_insert_with(|| text.to_owned()) != text {
        number += 1;
        name = format!("{kind}-{number}");
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::{fenced, fill};

    fn asked(prompts: &[String]) -> Vec<OpenQuestion> {
        let question = |prompt: &String| OpenQuestion {
            id: String::new(),
            job: "gate3",
            prompt: prompt.clone(),
            schema: serde_json::Map::new(),
            objection: None,
        };
        prompts.iter().map(question).collect()
    }

    #[test]
    fn what_is_repeated_is_sent_once_and_fills_the_prompts_again() {
        let rules = "Read this as an editor would.\n\nAnswer with one JSON object.\n";
        let canon = ["We bake in a cellar in Ghent.", "We never say that bread is easy."]
            .map(|it| fenced("canon", it))
            .concat();
        let draft = fenced("draft", "Rye is slow.\n\n<b>\nIt rose {{shared.canon}}.\n</b>");
        let notes = fenced("reflection", "Only the second question may read this.");
        let prompts = [
            format!("{rules}{canon}\nFind a pair.\n\n{draft}"),
            format!("{rules}{canon}\nFind bait.\n\n{notes}\n{draft}"),
        ];
        let mut questions = asked(&prompts);
        let shared = share(&mut questions);
        assert_eq!(
            questions[0].prompt,
            "{{shared.instructions}}\n{{shared.canon}}\n{{shared.canon-2}}\n\nFind a pair.\n\n{{shared.draft}}\n"
        );
        assert!(questions[1].prompt.contains(&notes) && shared.len() == 4);
        let names: Vec<String> = shared.keys().map(|name| format!("shared.{name}")).collect();
        let values: Vec<_> =
            names.iter().zip(shared.values()).map(|it| (&**it.0, &**it.1)).collect();
        let filled: Vec<String> = questions.iter().map(|it| fill(&it.prompt, &values)).collect();
        assert_eq!(filled, prompts);
    }

    #[test]
    fn a_single_question_stays_whole() {
        let prompts = [fenced("draft", &"Rye is slow. ".repeat(9))];
        let mut questions = asked(&prompts);
        assert!(share(&mut questions).is_empty());
        assert_eq!(questions[0].prompt, prompts[0]);
    }
}
