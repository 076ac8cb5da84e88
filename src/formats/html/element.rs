//! What one tag says of its content, in the ways of browsers, Word, Google Docs and Notion.

use std::borrow::Cow;

use html5gum::StartTag;

use crate::formats::markdown::Style;
use crate::language::lexicon::formats::FURNITURE_CLASSES;

/// Elements that show no text. `del` holds what a tracked change took out.
const UNSEEN: &[&str] =
    &["title", "script", "style", "noscript", "template", "button", "select", "svg", "xml", "del"];
/// Elements that hold none of an article's prose.
const FURNITURE: &[&str] = &["nav", "footer", "aside", "figcaption", "pre"];
/// How the classes start of Word's comments and table of contents.
const WORDS_ASIDES: &[&str] = &["msocom", "msotoc"];
#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "pre", "hr",
    "table", "caption", "tr", "td", "th", "section", "article", "main", "header", "footer", "nav", "aside", "figure",
    "figcaption", "details", "summary", "address", "center", "form", "fieldset", "body",
];
/// They have no closing tag.
const VOID: &[&str] =
    &["br", "hr", "img", "input", "link", "meta", "source", "wbr", "embed", "col", "area", "base"];

pub struct Element<'a> {
    pub name: Cow<'a, str>,
    tag: &'a StartTag<()>,
    /// In lower case.
    classes: String,
    /// In lower case, with no white space.
    css: String,
}

pub fn is_block(name: &str) -> bool {
    BLOCKS.contains(&name)
}

impl<'a> Element<'a> {
    pub fn of(tag: &'a StartTag<()>) -> Element<'a> {
        let name = String::from_utf8_lossy(&tag.name);
        let mut element = Element { name, tag, classes: String::new(), css: String::new() };
        let lower = |name| element.attribute(name).unwrap_or_default().to_lowercase();
        (element.classes, element.css) =
            (lower("class"), lower("style").replace(char::is_whitespace, ""));
        element
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'a, str>> {
        let found = self.tag.attributes.iter().find(|it| it.0.as_slice() == name.as_bytes());
        found.map(|it| String::from_utf8_lossy(it.1))
    }

    pub fn number(&self, attribute: &str) -> Option<usize> {
        self.attribute(attribute)?.trim().parse::<u16>().ok().map(usize::from)
    }

    fn css(&self, property: &str) -> Option<&str> {
        let value =
            self.css.rsplit(';').find_map(|it| it.strip_prefix(property)?.strip_prefix(':'));
        value.map(|it| it.trim_end_matches("!important"))
    }

    fn has_class(&self, start: &str) -> bool {
        self.classes.split_whitespace().any(|it| it.starts_with(start))
    }

    pub fn has_content(&self) -> bool {
        // A browser takes no `<table/>` for closed.
        !VOID.contains(&&*self.name) && (!self.tag.self_closing || self.name == "table")
    }

    /// Some pages hide their body until a script has run.
    fn is_page(&self) -> bool {
        matches!(&*self.name, "html" | "body")
    }

    pub fn is_unseen(&self) -> bool {
        let is_hidden = self.attribute("hidden").is_some()
            || self.css("display") == Some("none")
            || self.css("mso-hide") == Some("all");
        let is_words_aside = WORDS_ASIDES.iter().any(|it| self.has_class(it))
            || self.css("mso-element") == Some("comment-list");
        !self.is_page() && (UNSEEN.contains(&&*self.name) || is_hidden || is_words_aside)
    }

    pub fn is_furniture(&self) -> bool {
        let is_widget = FURNITURE_CLASSES.iter().any(|it| self.has_class(it));
        !self.is_page() && (FURNITURE.contains(&&*self.name) || is_widget)
    }

    pub fn is_quotation(&self) -> bool {
        self.name == "blockquote" || self.has_class("msoquote") || self.has_class("msointensequote")
    }

    pub fn keeps_line_ends(&self) -> Option<bool> {
        match self.css("white-space") {
            Some(value) => Some(value.starts_with("pre") || value == "break-spaces"),
            None if self.name == "pre" => Some(true),
            None => None,
        }
    }

    pub fn heading_level(&self) -> Option<usize> {
        match self.name.as_bytes() {
            [b'h', level @ b'1'..=b'6'] => Some(usize::from(level - b'0')),
            _ if self.has_class("msotitle") => Some(1),
            _ if self.attribute("role").as_deref() == Some("heading") => self.number("aria-level"),
            _ => None,
        }
    }

    /// From 0, if the element states it. Word's items are paragraphs: `mso-list:l0 level2 lfo1`.
    pub fn list_depth(&self) -> Option<usize> {
        let in_word = || {
            let (_, rest) = self.css("mso-list")?.split_once("level")?;
            rest.get(..1)?.parse().ok()
        };
        let level = match &*self.name {
            "li" => self.number("aria-level").or(self.number("data-aria-level")),
            _ => in_word(),
        };
        level.map(|it: usize| it.saturating_sub(1))
    }

    /// Word spells out the bullet or the number of an item.
    pub fn is_list_marker(&self) -> bool {
        self.css("mso-list") == Some("ignore")
    }

    /// The number in a link within the page that Word names by `prefix`.
    pub fn footnote(&self, prefix: &str) -> Option<usize> {
        self.attribute("href")?.rsplit_once('#')?.1.strip_prefix(prefix)?.parse().ok()
    }

    /// A style overrules a name: Google Docs wraps all that is copied in a `<b>` that is not bold.
    pub fn style(&self, outer: &Style) -> Style {
        let mut style = outer.clone();
        match &*self.name {
            "b" | "strong" => style.is_bold = true,
            "i" | "em" => style.is_italic = true,
            "s" | "strike" => style.is_struck = true,
            "code" | "kbd" | "samp" => style.is_code = true,
            "a" => {
                let is_address =
                    |it: &Cow<str>| it.starts_with("http") || it.starts_with("mailto:");
                style.link = self.attribute("href").filter(is_address).map(Into::into);
            }
            _ => {}
        }
        match self.css("font-weight") {
            Some("bold" | "bolder") => style.is_bold = true,
            Some("normal" | "lighter") => style.is_bold = false,
            Some(weight) if let Ok(weight) = weight.parse::<u32>() => style.is_bold = weight >= 600,
            _ => {}
        }
        match self.css("font-style") {
            Some("italic" | "oblique") => style.is_italic = true,
            Some("normal") => style.is_italic = false,
            _ => {}
        }
        let lines = self.css("text-decoration-line").or(self.css("text-decoration"));
        style.is_struck |= lines.is_some_and(|it| it.contains("line-through"));
        style
    }
}
