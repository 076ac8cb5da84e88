//! A Word document as markdown: what a reader sees of it, with its tracked changes accepted.

mod numbering;
mod package;
mod styles;
#[cfg(test)]
mod tests;
mod xml;

use anyhow::{Context, Result, ensure};
use roxmltree::Node;

use self::numbering::{Marker, Numbering};
use self::package::{NOT_WORD, Package, Part};
use self::styles::{Purpose, Styles};
use self::xml::{Named, at, attribute, by, child, is, number_at, switch_at, value_at};
use super::markdown::{self, Block, Paragraph, Role, Row, Style, Text, WIDEST_SPAN};
use crate::document::Correction;
use crate::text::plain;

/// Elements in elements. The reader calls itself for each.
const DEEPEST: usize = 200;

pub fn markdown(bytes: &[u8]) -> Result<String> {
    let mut package = Package::open(bytes)?;
    let main = package.main_part()?;
    let [styles, numbering, footnotes, endnotes, comments] =
        ["styles", "numbering", "footnotes", "endnotes", "comments"]
            .map(|it| package.related(&main, it));
    let parts = [styles?, numbering?, footnotes?, endnotes?, comments?];
    let [styles, numbering, footnotes, endnotes, comments] = parts.each_ref().map(Part::parse);
    let (document, styles, numbering) = (main.parse()?, styles?, numbering?);
    let (footnotes, endnotes, comments) = (footnotes?, endnotes?, comments?);
    let body = child(document.root_element(), "body").context(NOT_WORD)?;
    ensure!(
        !body.descendants().any(|it| is(it, "altChunk")),
        "some of its text is embedded in another format; open and save it in Word first"
    );
    let mut nodes = [&document, &footnotes, &endnotes].into_iter().flat_map(|it| it.descendants());
    ensure!(nodes.all(|it| it.ancestors().nth(DEEPEST).is_none()), "it is nested too deeply");
    let styles = Styles::of(styles.root_element());
    let reader = Reader {
        links: Some(&main),
        has_title: body.descendants().any(|it| is(it, "p") && styles.purpose(it) == Purpose::Title),
        styles,
        numbering: Numbering::of(numbering.root_element()),
        footnotes: by(footnotes.root_element(), "id"),
        endnotes: by(endnotes.root_element(), "id"),
        comments: by(comments.root_element(), "id"),
        cited: Vec::new(),
        fields: Vec::new(),
        unended: Text::default(),
    };
    Ok(markdown::write(&reader.read(body)))
}

struct Reader<'a, 'input> {
    /// The part that holds the addresses of the links, as long as the body is read.
    links: Option<&'a Part>,
    /// The headings are then a level below it.
    has_title: bool,
    styles: Styles<'a, 'input>,
    numbering: Numbering<'a, 'input>,
    footnotes: Named<'a, 'input>,
    endnotes: Named<'a, 'input>,
    comments: Named<'a, 'input>,
    /// The notes in the order of their marks.
    cited: Vec<Node<'a, 'input>>,
    /// The instructions of the fields that are open. One may run over many paragraphs.
    fields: Vec<String>,
    /// The text of a paragraph whose end was deleted, which the next one continues.
    unended: Text,
}

impl<'a, 'input> Reader<'a, 'input> {
    fn read(mut self, body: Node<'a, 'input>) -> Vec<Block> {
        let mut blocks = self.blocks(body);
        self.links = None;
        for (at, note) in std::mem::take(&mut self.cited).into_iter().enumerate() {
            let mut footnote = Paragraph { role: Role::Footnote(at + 1), ..Paragraph::default() };
            for paragraph in nearest(note, &["p"]) {
                footnote.text.append(self.text(paragraph, Purpose::Body));
                footnote.text.push("\n", &Style::default());
            }
            blocks.push(Block::Paragraph(footnote));
        }
        blocks
    }

    fn blocks(&mut self, parent: Node<'a, 'input>) -> Vec<Block> {
        let mut blocks = Vec::new();
        for node in nearest(parent, &["p", "tbl"]) {
            if is(node, "tbl") {
                blocks.extend(self.take_unended());
                let rows = nearest(node, &["tr"]).into_iter();
                let kept = rows.filter(|&it| at(it, &["trPr", "del"]).is_none());
                blocks.push(Block::Table(kept.map(|it| self.row(it)).collect()));
                continue;
            }
            blocks.extend(self.paragraph(node));
            if self.ends_in_rule(node) {
                blocks.push(Block::Rule);
            }
            for text_box in nearest(node, &["txbxContent"]) {
                blocks.extend(self.blocks(text_box));
            }
        }
        blocks.extend(self.take_unended());
        blocks
    }

    fn take_unended(&mut self) -> Option<Block> {
        let text = std::mem::take(&mut self.unended);
        (!text.is_blank()).then(|| Block::Paragraph(Paragraph { text, ..Paragraph::default() }))
    }

    fn row(&mut self, row: Node<'a, 'input>) -> Row {
        let span = |node, path: &[&str]| number_at(node, path).unwrap_or(0).min(WIDEST_SPAN);
        let mut cells = Vec::new();
        cells.resize_with(span(row, &["trPr", "gridBefore"]), Vec::new);
        for cell in nearest(row, &["tc"]) {
            let end = cells.len() + span(cell, &["tcPr", "gridSpan"]).max(1);
            cells.push(self.blocks(cell));
            cells.resize_with(end, Vec::new);
        }
        Row { is_header: switch_at(row, &["trPr", "tblHeader"]) == Some(true), cells }
    }

    fn paragraph(&mut self, node: Node<'a, 'input>) -> Option<Block> {
        let purpose = self.styles.purpose(node);
        let own = self.text(node, purpose);
        if purpose == Purpose::Contents {
            return None;
        }
        self.unended.append(own);
        if ["del", "moveFrom"].iter().any(|it| at(node, &["pPr", "rPr", it]).is_some()) {
            return None;
        }
        let mut text = std::mem::take(&mut self.unended);
        let marker = self.numbering.next(self.styles.cascade(node));
        if let Some(Marker::Label(label)) = &marker {
            text.prepend(&format!("{label} "));
        }
        let role = match (purpose, marker) {
            (Purpose::Title, _) => Role::Heading(1),
            (Purpose::Heading(level), _) => Role::Heading(level + usize::from(self.has_title)),
            (Purpose::Code, _) => Role::Code,
            (_, Some(Marker::Item { depth, number })) => Role::Item { depth, number },
            (Purpose::Bullet, None) => Role::Item { depth: 0, number: None },
            _ => Role::Body,
        };
        Some(Block::Paragraph(Paragraph { role, is_quoted: purpose == Purpose::Quotation, text }))
    }

    /// Word draws one as a shape, or turns a typed `---` into a border under the paragraph above.
    fn ends_in_rule(&self, paragraph: Node<'a, 'input>) -> bool {
        let has_border = |side: &str| {
            let border =
                self.styles.cascade(paragraph).find_map(|it| value_at(it, &["pPr", "pBdr", side]));
            border.is_some_and(|it| !matches!(it, "nil" | "none"))
        };
        let is_underlined = has_border("bottom") && !has_border("top");
        is_underlined && self.styles.purpose(paragraph) == Purpose::Body
            || paragraph.descendants().any(|it| attribute(it, "hr").is_some())
    }

    fn text(&mut self, paragraph: Node<'a, 'input>, purpose: Purpose) -> Text {
        let mut text = Text::default();
        for run in nearest(paragraph, &["r"]) {
            self.follow_fields(run);
            if !self.fields.first().is_some_and(|it| is_contents_field(it))
                && let Some(style) = self.styles.of_run(run, paragraph, purpose)
            {
                let link = run.ancestors().find(|&it| is(it, "hyperlink"));
                let link = link.and_then(|it| self.links?.link(attribute(it, "id")?));
                self.add_run(run, &Style { link: link.map(Into::into), ..style }, &mut text);
            }
        }
        text
    }

    fn add_run(&mut self, run: Node<'a, 'input>, style: &Style, text: &mut Text) {
        for node in run.children() {
            let among = |all: &Named<'a, 'input>| all.get(attribute(node, "id")?).copied();
            let mut note = None;
            match node.tag_name().name() {
                "t" => text.push(&node.text().unwrap_or("").replace(['\n', '\r'], " "), style),
                "tab" | "ptab" => text.push(" ", style),
                "br" | "cr" => text.push("\n", style),
                "noBreakHyphen" => text.push("-", style),
                "footnoteReference" => note = among(&self.footnotes),
                "endnoteReference" => note = among(&self.endnotes),
                "commentReference" if let Some(order) = among(&self.comments).and_then(order) => {
                    text.push(&order, &Style::default());
                }
                _ => {}
            }
            if let Some(note) = note {
                self.cited.push(note);
                text.push_footnote_mark(self.cited.len());
            }
        }
    }

    fn follow_fields(&mut self, run: Node) {
        for node in run.children() {
            match (attribute(node, "fldCharType"), self.fields.last_mut()) {
                (Some("begin"), _) => self.fields.push(String::new()),
                (Some("end"), _) => drop(self.fields.pop()),
                (_, Some(open)) if is(node, "instrText") => *open += node.text().unwrap_or(""),
                _ => {}
            }
        }
    }
}

/// A comment that is addressed to voicegate, as markdown has it. All others are left out.
fn order(comment: Node) -> Option<String> {
    let pieces = comment.descendants().filter(|&it| is(it, "t")).filter_map(|it| it.text());
    let words = plain::comment(&pieces.collect::<String>()).to_lowercase();
    let words = words.trim_end_matches('.');
    let is_correction = [Correction::Spoken, Correction::Note]
        .iter()
        .any(|it| it.title().eq_ignore_ascii_case(words));
    (is_correction || words.starts_with("voicegate-")).then(|| format!(" <!-- {words} -->"))
}

/// The outermost elements of some names under `parent`, whatever wraps them, if they are part of the text.
fn nearest<'a, 'input>(parent: Node<'a, 'input>, names: &[&str]) -> Vec<Node<'a, 'input>> {
    let mut found = Vec::new();
    for node in parent.children().filter(Node::is_element) {
        if names.contains(&node.tag_name().name()) {
            found.push(node);
        } else if is_text(node) {
            found.extend(nearest(node, names));
        }
    }
    found
}

/// A text box stands in the file twice, and moved text at its old place too.
fn is_text(node: Node) -> bool {
    match node.tag_name().name() {
        "Fallback" | "moveFrom" | "del" => false,
        "fldSimple" => !attribute(node, "instr").is_some_and(is_contents_field),
        "sdt" => {
            let gallery = value_at(node, &["sdtPr", "docPartObj", "docPartGallery"]);
            let is_prompt = switch_at(node, &["sdtPr", "showingPlcHdr"]) == Some(true);
            gallery != Some("Table of Contents") && !is_prompt
        }
        _ => true,
    }
}

fn is_contents_field(instruction: &str) -> bool {
    instruction.trim_start().starts_with("TOC")
}
