//! A post or an article in HTML as markdown, without what its site has put round it.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use crate::language::lexicon::formats::FURNITURE_CLASSES;
use crate::text::plain;

/// Elements that hold none of the text.
const FURNITURE: &[&str] = &[
    "title",
    "script",
    "style",
    "noscript",
    "template",
    "nav",
    "footer",
    "aside",
    "button",
    "select",
    "figcaption",
    "svg",
    "pre",
    "del",
    "s",
    "strike",
];
const INLINE: &[&str] = &[
    "a", "b", "i", "u", "em", "strong", "span", "mark", "small", "sub", "sup", "abbr", "code", "q",
    "cite", "ins", "img", "wbr", "time", "font",
];
/// They have no closing tag.
const VOID: &[&str] = &["br", "hr", "img", "input", "link", "meta", "source", "wbr", "embed"];

/// Whether a cell of an export holds HTML.
pub fn has_blocks(text: &str) -> bool {
    ["</p>", "</div>", "</li>", "<br", "<!-- wp:"].iter().any(|it| text.contains(it))
}

pub fn markdown(html: &str) -> String {
    let block = |(prefix, text): (&str, String)| {
        format!("{prefix}{}\n\n", plain::markdown_paragraph(&text))
    };
    blocks(html).into_iter().map(block).collect()
}

pub(super) fn text(html: &str) -> String {
    // Among markdown, an aside is a pull quote and no sidebar.
    blocks(&html.replace("<aside", "<div")).into_iter().map(|it| it.1 + " ").collect()
}

/// Each block as its prefix in markdown and its text.
fn blocks(html: &str) -> Vec<(&'static str, String)> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut blocks = vec![("", String::new())];
    // The element that is left out, and how many of its name are open.
    let mut left_out: Option<(String, usize)> = None;
    let mut quotes = 0usize;
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        let (name, opens) = match &token {
            Token::StartTag(tag) => (String::from_utf8_lossy(&tag.name), true),
            Token::EndTag(tag) => (String::from_utf8_lossy(&tag.name), false),
            Token::String(text) if left_out.is_none() => {
                blocks.last_mut().expect("one at least").1 += &String::from_utf8_lossy(text);
                continue;
            }
            _ => continue,
        };
        if let Some((outer, open)) = &mut left_out {
            if *outer == name {
                *open = if opens { *open + 1 } else { *open - 1 };
            }
            left_out.take_if(|it| it.1 == 0);
        } else if matches!(&token, Token::StartTag(tag) if is_furniture(&name, tag)) {
            left_out = Some((name.into_owned(), 1));
        } else if name == "br" {
            blocks.last_mut().expect("one at least").1.push(' ');
        } else if !INLINE.contains(&&*name) {
            if name == "blockquote" {
                quotes = if opens { quotes + 1 } else { quotes.saturating_sub(1) };
            }
            let unused = blocks.pop_if(|it| it.1.trim().is_empty());
            let prefix = match &*name {
                _ if quotes > 0 => "> ",
                "h1" if opens => "# ",
                "h2" | "h3" | "h4" | "h5" | "h6" if opens => "## ",
                "li" if opens => "- ",
                "p" if opens => unused.map_or("", |it| it.0),
                _ => "",
            };
            blocks.push((prefix, String::new()));
        }
    }
    blocks.retain(|it| !it.1.trim().is_empty());
    blocks
}

fn is_furniture(name: &str, tag: &StartTag<()>) -> bool {
    let attribute = |wanted: &str| {
        let found = tag.attributes.iter().find(|it| it.0.as_slice() == wanted.as_bytes());
        found.map(|it| String::from_utf8_lossy(it.1).to_lowercase().replace(": ", ":"))
    };
    let is_hidden = attribute("hidden").is_some()
        || attribute("style").is_some_and(|it| it.contains("display:none"));
    let classes = attribute("class").unwrap_or_default();
    let is_widget =
        classes.split(' ').any(|it| FURNITURE_CLASSES.iter().any(|name| it.starts_with(name)));
    let has_content = !VOID.contains(&name) && !tag.self_closing;
    has_content
        && !matches!(name, "html" | "body")
        && (FURNITURE.contains(&name) || is_hidden || is_widget)
}
