//! What a paragraph or a run is, by its own properties and those of its styles.

use roxmltree::Node;

use super::xml::{Named, by, number_at, switch_at, value_at};
use crate::formats::letters;
use crate::formats::markdown::Style;
use crate::language::Class;
use crate::language::lexicon::formats::{
    CODE_STYLES, CONTENTS_STYLES, HEADING_STYLES, QUOTE_STYLES, TITLE_STYLES,
};

/// Word's outline level for body text.
const NO_OUTLINE: usize = 9;

pub struct Styles<'a, 'input>(Named<'a, 'input>);

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Title,
    /// With its level, from 1.
    Heading(usize),
    Quotation,
    Code,
    Contents,
    Bullet,
    Body,
}

impl<'a, 'input> Styles<'a, 'input> {
    pub fn of(root: Node<'a, 'input>) -> Self {
        Styles(by(root, "styleId"))
    }

    /// A style and those that it is based on.
    fn line(&self, id: Option<&str>) -> impl Iterator<Item = Node<'a, 'input>> {
        let base = |style: &Node| self.0.get(value_at(*style, &["basedOn"])?).copied();
        std::iter::successors(id.and_then(|it| self.0.get(it).copied()), base).take(20)
    }

    /// Ids are translated, and names are not.
    fn name<'b>(&'b self, id: Option<&'b str>) -> &'b str {
        self.line(id).next().and_then(|it| value_at(it, &["name"])).or(id).unwrap_or("")
    }

    /// The paragraph and then its styles: the first that states a property decides it.
    pub fn cascade(&self, paragraph: Node<'a, 'input>) -> impl Iterator<Item = Node<'a, 'input>> {
        [paragraph].into_iter().chain(self.line(style_of(paragraph)))
    }

    pub fn purpose(&self, paragraph: Node<'a, 'input>) -> Purpose {
        let name = self.name(style_of(paragraph));
        let bare = letters(name);
        let starts_as = |names: &Class| names.iter().any(|it| bare.starts_with(it));
        let outline = self.cascade(paragraph).find_map(|it| number_at(it, &["pPr", "outlineLvl"]));
        if starts_as(&CONTENTS_STYLES) {
            Purpose::Contents
        } else if TITLE_STYLES.contains(&bare) {
            Purpose::Title
        } else if HEADING_STYLES.contains(&bare) {
            let level = name.trim_start_matches(|it: char| !it.is_ascii_digit());
            Purpose::Heading(level.parse::<u8>().map_or(1, usize::from))
        } else if let Some(level) = outline.filter(|&it| it < NO_OUTLINE) {
            Purpose::Heading(level + 1)
        } else if QUOTE_STYLES.iter().any(|it| bare.contains(it)) {
            Purpose::Quotation
        } else if CODE_STYLES.contains(&bare) {
            Purpose::Code
        } else if bare.starts_with("listbullet") {
            Purpose::Bullet
        } else {
            Purpose::Body
        }
    }

    /// None if the run is hidden or struck out.
    pub fn of_run(&self, run: Node, paragraph: Node, purpose: Purpose) -> Option<Style> {
        let own_style = value_at(run, &["rPr", "rStyle"]);
        let stated = |property: &str| {
            let switch = |it| switch_at(it, &["rPr", property]);
            switch_at(run, &["rPr", property]).or_else(|| self.line(own_style).find_map(switch))
        };
        let inherited = |property: &str| {
            let switch = |it| switch_at(it, &["rPr", property]);
            stated(property).or_else(|| self.line(style_of(paragraph)).find_map(switch))
        };
        if ["vanish", "strike", "dstrike"].iter().any(|it| inherited(it) == Some(true)) {
            return None;
        }
        // The type in which headings and quotations are set stresses nothing.
        let stresses = |property: &str| match purpose {
            Purpose::Title | Purpose::Heading(_) if property == "b" => false,
            Purpose::Body | Purpose::Bullet => inherited(property) == Some(true),
            _ => stated(property) == Some(true),
        };
        let is_code = CODE_STYLES.contains(&letters(self.name(own_style)));
        Some(Style {
            is_bold: stresses("b"),
            is_italic: stresses("i"),
            is_code,
            ..Style::default()
        })
    }
}

fn style_of<'a>(paragraph: Node<'a, '_>) -> Option<&'a str> {
    value_at(paragraph, &["pPr", "pStyle"])
}
