//! Finds what must stay as it is, letter for letter: quotations, code, addresses, table cells,
//! headings and frontmatter values.

use std::collections::HashSet;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::report::Subject;
use super::statement::Statement;
use crate::audit;
use crate::document::frontmatter::{Node, Value};
use crate::document::{Block, BlockKind, Document, Sentence, markdown};
use crate::language::Language;
use crate::language::dictionary::is_ordinary;
use crate::language::lexicon::preserve::{DOMAINS, EXTENSIONS, FOLDERS};
use crate::text::words::is_quote_mark;
use crate::text::{Span, SpanSet, lines, with_plain_line_ends};

#[derive(Debug)]
pub struct Literal {
    pub subject: Subject,
    pub key: String,
    /// What it is the value of: a link's words, a cell's row and column, a frontmatter key.
    pub slot: Option<String>,
    pub span: Span,
}

pub fn find(document: &Document) -> Vec<Literal> {
    let mut found = Vec::new();
    frontmatter(document, &mut found);
    let marked_up = markup(document, &mut found);
    let mut table = Table::default();
    for block in &document.blocks {
        for local in literal_words(block).iter().filter(|&it| !marked_up.overlaps(block.source(it)))
        {
            let text = &block.text[local];
            let is_address = text.contains(['/', '.', '@', '\\']) && !text.contains(' ');
            let subject = if is_address { Subject::Address } else { Subject::Code };
            found.push(Literal::new(subject, address(text.trim_matches('$')), block.source(local)));
        }
        quotations(document, block, &mut found);
        match block.kind {
            BlockKind::Heading(level) => {
                let key = format!("{level} {}", wording(document, block));
                found.push(Literal::new(Subject::Heading, key, block.extent()));
            }
            BlockKind::TableHeader | BlockKind::TableCell => {
                found.push(table.cell(document, block))
            }
            BlockKind::Paragraph | BlockKind::ListItem => {}
        }
    }
    found.sort_by_key(|it| it.span);
    found
}

impl Literal {
    fn new(subject: Subject, key: String, span: Span) -> Literal {
        Literal { subject, key, slot: None, span }
    }
}

/// The parts of a block's text that are no prose, with the paths, options and identifiers in it.
pub fn literal_words(block: &Block) -> SpanSet {
    static TECHNICAL: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?x-u)
            [A-Za-z]:\\[\w\\.-]*\w | [\w.-]+(?:\\[\w.-]*\w)+ | [a-z][\w.-]*(?:/[a-z][\w.-]*\w){2,}
            | (?:[\w.-]+/)*[\w-]{2,}(?:\.[\w-]+)*\.[a-z][a-z0-9]{1,3}\b(?:/[\w/-]*)?
            | \B--[a-z][a-z-]*[a-z] | [A-Za-z]\w*_\w*[A-Za-z0-9]
            | \B\$\d[\d./]*\$\B | \$\\[a-z]+\$";
        Regex::new(pattern).expect("a valid pattern")
    });
    let text = block.text.as_str();
    let gaps = block.hidden.gaps(block.whole()).into_iter();
    let technical = gaps.flat_map(|gap| {
        TECHNICAL.find_iter(&text[gap]).map(move |it| Span::from(it.range()).shifted(gap.start))
    });
    let is_bare =
        |words: &str| words.contains('.') && words.chars().all(|c| c.is_alphabetic() || c == '.');
    let hidden = block.hidden.iter().filter(|&it| !(is_bare(&text[it]) && is_prose(&text[it])));
    let is_technical = |it: &Span| !is_prose(&text[*it]) && !follows_a_dash(text, *it);
    technical.filter(is_technical).chain(hidden).collect()
}

/// Hyphens that open an aside, "--such as planes--", or end a longer line, are no option's.
fn follows_a_dash(text: &str, word: Span) -> bool {
    const LONGEST_ASIDE: usize = 200;
    let rest = &text[word.end..text.floor_char_boundary(word.end + LONGEST_ASIDE)];
    let is_closed = || rest.split_once("--").is_some_and(|(aside, _)| !aside.ends_with(' '));
    text[word].starts_with("--") && (text[..word.start].ends_with('-') || is_closed())
}

/// Neither "red/green/blue" nor a missing space after a full stop is a path.
fn is_prose(words: &str) -> bool {
    const LONGEST_ENDING: usize = 4;
    if words.contains(['_', '\\', '$']) || words.starts_with("--") {
        return false;
    }
    let mut dotted = words.split('/').filter_map(|it| it.rsplit_once('.'));
    let is_word = |word: &str| {
        !(3..=LONGEST_ENDING).contains(&word.len())
            || [Language::English, Language::German].iter().any(|&it| is_ordinary(word, it))
    };
    match dotted.next() {
        Some((_, ending)) => !EXTENSIONS.contains(ending) && is_word(ending),
        None => !words.split('/').any(|it| FOLDERS.contains(it)),
    }
}

/// Adds code and link targets, and returns the source that they account for.
fn markup(document: &Document, found: &mut Vec<Literal>) -> SpanSet {
    static ATTRIBUTE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?:href|src)=["']([^"']+)"#).expect("a valid pattern"));
    let base = document.body_start;
    let body = with_plain_line_ends(&document.text[base..]);
    let mut events = Parser::new_ext(&body, markdown::OPTIONS).into_offset_iter();
    let (mut covered, mut targets) = (Vec::new(), HashSet::new());
    let mut code: Option<String> = None;
    for (event, range) in events.by_ref() {
        let (source, span) = (&body[range.clone()], Span::from(range).shifted(base));
        let is_prose = || document.blocks_at(span).iter().any(|it| it.extent().overlaps(span));
        let is_speech = || {
            let mut within = document.blocks_at(span).iter().filter(|it| it.is_fenced());
            within.any(|it| it.extent().overlaps(span) && it.passages().next().is_some())
        };
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) if is_speech() => {}
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                code = Some(format!("{info}\n"))
            }
            Event::Start(Tag::CodeBlock(_)) if !is_prose() => code = Some("\n".to_owned()),
            Event::Text(text) => code.iter_mut().for_each(|code| code.push_str(&text)),
            Event::End(TagEnd::CodeBlock) => {
                let span = span.trimmed(&document.text);
                found.extend(
                    code.take().map(|code| Literal::new(Subject::Code, code_lines(&code), span)),
                );
            }
            Event::Code(text) => {
                found.push(Literal::new(Subject::Code, text.trim().to_owned(), span));
                covered.push(span);
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                let label =
                    source.split(']').next().unwrap_or("").trim_matches(['[', '!', '<', '>']);
                let key = address(&dest_url);
                covered.extend((address(label) == key).then_some(span));
                targets.insert(dest_url.to_string());
                found.push(Literal {
                    slot: Some(label.to_lowercase()),
                    ..Literal::new(Subject::Address, key, span)
                });
            }
            Event::Start(Tag::HtmlBlock)
                if ["<pre", "<script", "<style"].iter().any(|it| source.starts_with(it)) =>
            {
                found.push(Literal::new(Subject::Code, code_lines(source), span));
            }
            Event::Html(_) | Event::InlineHtml(_) if !source.starts_with("<!--") => {
                for value in ATTRIBUTE.captures_iter(source).filter_map(|it| it.get(1)) {
                    let span = Span::from(value.range()).shifted(span.start);
                    found.push(Literal::new(Subject::Address, address(value.as_str()), span));
                }
            }
            _ => {}
        }
    }
    for (_, unused) in
        events.reference_definitions().iter().filter(|it| !targets.contains(&*it.1.dest))
    {
        let span = Span::from(unused.span.clone()).shifted(base);
        found.push(Literal::new(Subject::Address, address(&unused.dest), span));
    }
    let fences: Vec<Span> =
        lines(&body).map(|it| it.trimmed(&body)).filter(|it| &body[it.range()] == "$$").collect();
    for pair in fences.chunks_exact(2) {
        let formula = Span::new(pair[0].start, pair[1].end);
        found.push(Literal::new(
            Subject::Code,
            code_lines(&body[formula.range()]),
            formula.shifted(base),
        ));
    }
    covered.into_iter().collect()
}

fn code_lines(code: &str) -> String {
    code.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// An address without what only tracks the reader.
fn address(written: &str) -> String {
    const TRACKERS: &[&str] = &[
        "fbclid", "gclid", "dclid", "msclkid", "igshid", "mc_cid", "mc_eid", "ref_src", "_hsenc",
        "_hsmi",
    ];
    let written = written.trim_start_matches("mailto:");
    let (rest, fragment) = written.split_at(written.find('#').unwrap_or(written.len()));
    let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let is_kept = |pair: &&str| {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        let is_share_id = name == "si" && (path.contains("youtu") || path.contains("spotify"));
        let is_referrer = name.starts_with("ref") && ["chatgpt.com", "grok.com"].contains(&value);
        !(name.is_empty()
            || name.starts_with("utm_")
            || TRACKERS.contains(&name)
            || is_share_id
            || is_referrer)
    };
    let query = query.split('&').filter(is_kept).collect::<Vec<_>>().join("&");
    let path = if path.contains("://") { path.trim_end_matches('/') } else { path };
    let path = with_host_in_lower_case(path);
    format!("{path}{}{query}{fragment}", if query.is_empty() { "" } else { "?" })
}

/// The case of a host or a mail address means nothing, unlike that of a path or a file's name.
fn with_host_in_lower_case(address: &str) -> String {
    let start = address.find("://").map_or(0, |at| at + "://".len());
    let end = address[start..].find('/').map_or(address.len(), |at| start + at);
    let host = address[..end].to_lowercase();
    let is_domain = host.rsplit_once('.').is_some_and(|(_, ending)| DOMAINS.contains(ending));
    match start > 0 || is_domain || host.contains('@') {
        true => host + &address[end..],
        false => address.to_owned(),
    }
}

fn quotations(document: &Document, block: &Block, found: &mut Vec<Literal>) {
    let excerpts = document.protected.overlapping(block.extent()).map(|span| block.local(span));
    let whole = block.in_blockquote.then(|| block.whole());
    let spans: SpanSet = excerpts.chain(whole).chain(block.quotations.all.iter()).collect();
    for span in spans.iter() {
        // The sentence around a quotation decides its last mark and its first capital.
        let words = block.text[span].trim_matches(|c| is_quote_mark(c) || " ,.".contains(c));
        let mut characters = words.nfc().map(|c| if is_quote_mark(c) { '\'' } else { c });
        let first = characters.next().into_iter().flat_map(char::to_lowercase);
        let key: String = first.chain(characters).collect();
        found.push(Literal::new(Subject::Quotation, key.replace('…', "..."), block.source(span)));
    }
}

/// A block's words and figures, however they are spelled.
fn wording(document: &Document, block: &Block) -> String {
    let sentence = Sentence { block, local: block.whole() };
    let statement = Statement::read(sentence, &block.hidden, document.language);
    let mut words: Vec<&str> = statement.tokens.iter().map(|it| &*it.word).collect();
    for figure in statement.figures() {
        words[figure.tokens.clone()].fill("");
        words[figure.tokens.start] = &figure.keys[0];
    }
    words.retain(|word| {
        !matches!(*word, "" | "." | "," | ":" | "!") && !word.starts_with(is_quote_mark)
    });
    words.join(" ")
}

/// Follows the cells of a table, to name each by its row and column.
#[derive(Default)]
struct Table {
    headers: Vec<String>,
    row: String,
    column: usize,
    end_of_last: usize,
}

impl Table {
    fn cell(&mut self, document: &Document, block: &Block) -> Literal {
        let (key, span) = (wording(document, block), block.extent());
        let gap = &document.text[self.end_of_last.min(span.start)..span.start];
        let line = gap.rsplit(['\n', '\r']).next().unwrap_or("");
        let starts_row = line.len() < gap.len() || self.end_of_last == 0;
        let bars = line.matches('|').count();
        self.column = if starts_row { bars.saturating_sub(1) } else { self.column + bars };
        self.end_of_last = span.end;
        if starts_row {
            self.row = crate::text::excerpt(&key, 80);
        }
        let mut slot = None;
        if block.kind == BlockKind::TableHeader {
            self.headers.resize(self.column, String::new());
            self.headers.push(crate::text::excerpt(&key, 80));
        } else if !starts_row {
            slot = self.headers.get(self.column).map(|header| format!("{}|{header}", self.row));
        }
        Literal { subject: Subject::TableCell, key, slot, span }
    }
}

fn frontmatter(document: &Document, found: &mut Vec<Literal>) {
    let Some(frontmatter) = &document.frontmatter else { return };
    let Ok(entries) = &frontmatter.entries else {
        let yaml = frontmatter.fences.yaml;
        let filled = lines(&document.text[yaml])
            .map(|line| line.shifted(yaml.start).trimmed(&document.text));
        let literal =
            |line: Span| Literal::new(Subject::Frontmatter, document.text[line].to_owned(), line);
        return found.extend(filled.filter(|line| !line.is_empty()).map(literal));
    };
    for entry in
        entries.iter().filter(|it| ![audit::RESULTS_KEY, audit::RUN_KEY].contains(&it.key.as_str()))
    {
        values(&entry.node, (&entry.key, Some(&entry.key)), entry.key_span, found);
    }
}

/// `path` leaves out positions in lists, whose order is free. `slot` tells their items apart.
fn values(
    node: &Node,
    (path, slot): (&str, Option<&str>),
    key_span: Span,
    found: &mut Vec<Literal>,
) {
    let short = |text: &str| crate::text::excerpt(text, 80);
    match &node.value {
        Value::List(items) => {
            items.iter().for_each(|item| values(item, (path, None), key_span, found))
        }
        Value::Map(entries) => {
            let first =
                entries.iter().min_by_key(|it| &it.key).and_then(|it| it.node.text()).unwrap_or("");
            for entry in entries {
                let path = short(&format!("{}.{path}", entry.key));
                let slot = format!("{path} {}", short(slot.unwrap_or(first)));
                values(&entry.node, (&path, Some(&slot)), entry.key_span, found);
            }
        }
        _ => {
            let words: Vec<&str> = node.text().unwrap_or("").split_whitespace().collect();
            found.push(Literal {
                subject: Subject::Frontmatter,
                key: format!("{path}: {}", words.join(" ")),
                slot: slot.map(str::to_owned),
                span: if node.span.is_empty() { key_span } else { node.span },
            });
        }
    }
}
