//! The words of one paragraph, with their emphasis and links.

use std::rc::Rc;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text::plain;

#[derive(Clone, Default, PartialEq)]
pub struct Style {
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_struck: bool,
    pub is_code: bool,
    pub link: Option<Rc<str>>,
}

#[derive(Default)]
pub struct Text {
    /// A line feed in one breaks the line.
    runs: Vec<Run>,
}

struct Run {
    text: String,
    style: Style,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark<'a> {
    Link(&'a str),
    Emphasis(&'static str),
}

impl Text {
    /// Word splits its runs wherever the writer paused, even inside a word, so like ones are joined.
    pub fn push(&mut self, text: &str, style: &Style) {
        match self.runs.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.style == *style => last.text += text,
            _ => self.runs.push(Run { text: text.to_owned(), style: style.clone() }),
        }
    }

    pub fn push_footnote_mark(&mut self, number: usize) {
        self.push(&format!("[^{number}]"), &Style::default());
    }

    pub fn prepend(&mut self, text: &str) {
        self.runs.insert(0, Run { text: text.to_owned(), style: Style::default() });
    }

    pub fn append(&mut self, other: Text) {
        other.runs.iter().for_each(|run| self.push(&run.text, &run.style));
    }

    pub fn plain(&self) -> String {
        self.runs.iter().map(|run| run.text.as_str()).collect()
    }

    pub fn is_blank(&self) -> bool {
        self.runs.iter().all(Run::is_blank)
    }

    /// As markdown. An empty line stands for any number of them.
    pub(super) fn lines(&self) -> Vec<String> {
        let mut lines = vec![Vec::new()];
        for run in &self.runs {
            for (at, text) in run.text.split('\n').enumerate() {
                if at > 0 {
                    lines.push(Vec::new());
                }
                let line = lines.last_mut().expect("one at least");
                line.push(Run { text: text.to_owned(), style: run.style.clone() });
            }
        }
        let mut lines: Vec<String> =
            lines.iter().map(|runs| plain::shortened(&marked(runs, &[]), usize::MAX)).collect();
        lines.dedup_by(|next, last| next.is_empty() && last.is_empty());
        lines.pop_if(|it| it.is_empty());
        lines.into_iter().skip_while(String::is_empty).collect()
    }
}

impl Run {
    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    fn marks(&self) -> impl Iterator<Item = Mark<'_>> {
        let Style { is_bold, is_italic, is_struck, link, .. } = &self.style;
        let emphasis = [(is_bold, "**"), (is_italic, "*"), (is_struck, "~~")];
        let emphasis = emphasis.into_iter().filter(|it| *it.0).map(|it| Mark::Emphasis(it.1));
        link.as_deref().map(Mark::Link).into_iter().chain(emphasis)
    }
}

/// The runs with all their marks but those that are `open` round them.
fn marked(mut runs: &[Run], open: &[Mark]) -> String {
    let mut line = String::new();
    while let Some(first) = runs.first() {
        let reach = |mark: &Mark| {
            runs.iter()
                .take_while(|run| run.is_blank() || run.marks().any(|it| it == *mark))
                .count()
        };
        let outermost = first.marks().filter(|it| !open.contains(it)).max_by_key(reach);
        let Some(mark) = outermost.filter(|_| !first.is_blank()) else {
            line += &unmarked(first, !open.is_empty());
            runs = &runs[1..];
            continue;
        };
        let (inside, rest) = runs.split_at(reach(&mark));
        let inside = marked(inside, &[open, &[mark]].concat());
        enclose(&mut line, &inside, mark, rest.first().map_or("", |it| &it.text));
        runs = rest;
    }
    line
}

/// Markdown's emphasis neither starts nor ends at a space, or between a sign and a letter.
fn enclose(line: &mut String, inside: &str, mark: Mark, next: &str) {
    let is_stop = |it: char| ".,:;!?…".contains(it);
    let mut start = inside.len() - inside.trim_start().len();
    let mut end = inside.trim_end().len();
    let follows_word = start == 0 && line.ends_with(char::is_alphanumeric);
    let precedes_word = end == inside.len() && next.starts_with(char::is_alphanumeric);
    if follows_word {
        start = inside.len() - inside.trim_start_matches(is_stop).trim_start().len();
    }
    if precedes_word {
        end = inside.trim_end_matches(is_stop).trim_end().len();
    }
    let (before, words, after) =
        (&inside[..start], &inside[start..end.max(start)], &inside[end.max(start)..]);
    let is_in_word = |it: char| it.is_alphanumeric() || it == '*';
    let cannot_open = follows_word && before.is_empty() && !words.starts_with(is_in_word);
    let cannot_close = precedes_word && after.is_empty() && !words.ends_with(is_in_word);
    *line += before;
    match mark {
        _ if words.is_empty() => {}
        Mark::Link(address) if address == words => *line += words,
        Mark::Link(address) => {
            // "Look![here](…)" would be a picture.
            if line.ends_with('!') {
                line.insert(line.len() - 1, '\\');
            }
            let address = address.replace(' ', "%20").replace('(', "%28").replace(')', "%29");
            *line += &format!("[{}]({address})", words.replace('[', "\\[").replace(']', "\\]"));
        }
        Mark::Emphasis(_) if cannot_open || cannot_close => *line += words,
        Mark::Emphasis(sign) => line.extend([sign, words, sign]),
    }
    *line += after;
}

/// People type markdown in a word processor too, and a bracket is a direction in both. So only
/// what would hide words, or run into our own marks, is escaped.
fn unmarked(run: &Run, is_marked: bool) -> String {
    static HIDING: LazyLock<Regex> = LazyLock::new(|| {
        let signs = r"[\\`]|<[A-Za-z/!?]|&#?[A-Za-z0-9]+;|~~|%%|\$\$|[0-9A-Za-z](?:\*[0-9A-Za-z])+";
        Regex::new(&format!(r"(<!--.*?-->)|^(\s*)(\[[^\]^]*\]:)|{signs}")).expect("a valid pattern")
    });
    let words = run.text.trim();
    if run.style.is_code && !words.is_empty() && !words.contains('`') {
        return run.text.replacen(words, &format!("`{words}`"), 1);
    }
    let escape = |found: &Captures| match (found.get(1), found.get(3)) {
        (Some(comment), _) => comment.as_str().to_owned(),
        // "[Mara]: Hello." would define a link.
        (_, Some(label)) => format!("{}\\{}", &found[2], label.as_str()),
        _ if found[0].contains('*') => found[0].replace('*', "\\*"),
        _ if matches!(&found[0], "~~" | "%%" | "$$") => format!("\\{0}\\{0}", &found[0][..1]),
        _ => format!("\\{}", &found[0]),
    };
    let text = HIDING.replace_all(&run.text, escape);
    if is_marked { text.replace("\\*", "*").replace('*', "\\*") } else { text.into_owned() }
}
