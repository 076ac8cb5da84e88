//! A profile for a writer with no samples, from their answers to a few questions.

use anyhow::{Result, ensure};

use crate::text::plain;
use crate::voice::listing::Line;
use crate::voice::sections::HEAD;

pub const ADVICE: &str = "Reviews and rewrites will go by your answers. The voice match needs samples: build the profile again when you have some.";
pub const HEADING: &str = "## From the interview";

pub struct Prompt {
    /// The heading of the answer in the profile.
    topic: &'static str,
    pub question: &'static str,
    /// The answer is a list of wordings, which the rules then read.
    pub is_list: bool,
}

const fn open(topic: &'static str, question: &'static str) -> Prompt {
    Prompt { topic, question, is_list: false }
}

/// One for each dimension of the review, then the wordings, then a passage to go by.
pub const PROMPTS: [Prompt; 9] = [
    open(
        "Grounding",
        "Why should anyone believe you: because you did it, saw it, studied it or can argue it?",
    ),
    open("Certainty", "What do you say when you are sure, and what when you are only fairly sure?"),
    open(
        "Detail",
        "Which details do you reach for: figures, names, things that you can touch, what people said?",
    ),
    open(
        "Sentences",
        "How do your sentences run? Think of length, fragments, punctuation and jokes.",
    ),
    open("Structure", "How do you tend to start a piece, and how do you end one?"),
    open("Tone", "How would a friend describe the way you sound?"),
    Prompt {
        topic: "Banned wordings",
        question: "Which words or phrases would make you wince under your name?",
        is_list: true,
    },
    Prompt {
        topic: "Wordings that are mine",
        question: "Which words are really yours, though an editor might strike them?",
        is_list: true,
    },
    open(
        "A passage of yours",
        "Tell a friend, in a few sentences, about something that went wrong at work.",
    ),
];

/// The answers, which are in the order of [`PROMPTS`], as a part of a profile.
pub fn answered(answers: &[String]) -> Result<String> {
    let answered = PROMPTS.iter().zip(answers).filter(|it| !it.1.trim().is_empty());
    let sections: String = answered.map(|(prompt, answer)| prompt.section(answer)).collect();
    ensure!(
        !sections.is_empty(),
        "no question was answered and no sample named, so nothing was written"
    );
    Ok(format!("{HEADING}\n{sections}"))
}

/// The questions as a part of a profile, for the writer to answer in their editor.
pub fn unanswered() -> String {
    let unanswered = |prompt: &Prompt| {
        let how = if prompt.is_list { " List them, each in quote marks." } else { "" };
        format!("\n### {}\n\n<!-- {}{how} -->\n\n", prompt.topic, prompt.question)
    };
    format!("{HEADING}\n{}", PROMPTS.iter().map(unanswered).collect::<String>())
}

/// The line, from 0, on which the first answer goes in a profile that has the questions.
pub fn first_answer_line(profile: &str) -> Option<usize> {
    let mut lines = profile.lines().enumerate().skip_while(|(_, line)| *line != HEADING);
    let heading = lines.next()?.0;
    Some(lines.find(|(_, line)| line.ends_with("-->")).map_or(heading, |(at, _)| at + 1))
}

/// Whether a profile holds nothing but its heading and the questions, and so says nothing of anyone.
pub fn is_unanswered(profile: &str) -> bool {
    let form = format!("{HEAD}{}", unanswered());
    let is_of_form = |line: &str| form.lines().any(|it| it == line.trim());
    profile.contains(HEADING) && profile.trim_start_matches('\u{feff}').lines().all(is_of_form)
}

impl Prompt {
    fn section(&self, answer: &str) -> String {
        let answer = plain::line(answer);
        let listed = Line::new(&answer).wordings(true).filter(|it| self.is_list && !it.is_empty());
        let body = match listed {
            Some(wordings) => wordings.iter().map(|it| format!("- \"{it}\"\n")).collect(),
            None => plain::markdown(&answer) + "\n",
        };
        format!("\n### {}\n\n{body}", self.topic)
    }
}
