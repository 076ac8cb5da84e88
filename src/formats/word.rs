//! A Word document as markdown: what a reader sees of it, with its tracked changes accepted.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node};
use zip::ZipArchive;

use super::letters;
use crate::language::Class;
use crate::language::lexicon::formats::{HEADING_STYLES, QUOTE_STYLES};
use crate::text::{MAX_FILE_BYTES, plain};

/// Word's markup is several times as long as the text in it.
const MOST_XML_BYTES: usize = 5 * MAX_FILE_BYTES;
const NOT_WORD: &str = "it is no Word document, or is damaged or locked with a password";

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub fn markdown(bytes: &[u8]) -> Result<String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok().context(NOT_WORD)?;
    let main = related(&mut archive, "", "/officeDocument")?.context(NOT_WORD)?;
    let body = part(&mut archive, &main)?.context(NOT_WORD)?;
    let styles = related(&mut archive, &main, "/styles")?;
    let styles = part(&mut archive, styles.as_deref().unwrap_or("word/styles.xml"))?;
    let styles = Document::parse(styles.as_deref().unwrap_or("<styles/>")).context(NOT_WORD)?;
    let (styles, mut fields) = (Styles::of(&styles), Fields::default());
    let document = Document::parse(&body).context(NOT_WORD)?;
    ensure!(is(document.root_element(), "document"), NOT_WORD);
    let paragraphs = document.descendants().filter(|&it| is(it, "p") && is_in_the_flow(it));
    Ok(paragraphs.map(|it| paragraph(it, &styles, &mut fields)).collect())
}

fn part(archive: &mut Archive, name: &str) -> Result<Option<String>> {
    let Ok(part) = archive.by_name(name) else { return Ok(None) };
    let mut xml = String::new();
    part.take(MOST_XML_BYTES as u64 + 1).read_to_string(&mut xml).context(NOT_WORD)?;
    ensure!(xml.len() <= MOST_XML_BYTES, "unpacked, it is larger than the limit of 50 MB");
    Ok(Some(xml))
}

/// The name of the part that `owner`, or the whole file if that is empty, has for a purpose.
fn related(archive: &mut Archive, owner: &str, purpose: &str) -> Result<Option<String>> {
    let (folder, name) = owner.split_at(owner.rfind('/').map_or(0, |at| at + 1));
    let Some(xml) = part(archive, &format!("{folder}_rels/{name}.rels"))? else { return Ok(None) };
    let list = Document::parse(&xml).context(NOT_WORD)?;
    let serves = |it: &Node| it.attribute("Type").is_some_and(|it| it.ends_with(purpose));
    let target = list.descendants().find(serves).and_then(|it| it.attribute("Target"));
    Ok(target.map(|it| it.strip_prefix('/').map_or_else(|| format!("{folder}{it}"), str::to_owned)))
}

/// By their ids.
struct Styles<'a, 'input>(HashMap<&'a str, Node<'a, 'input>>);

impl<'a, 'input> Styles<'a, 'input> {
    fn of(part: &'a Document<'input>) -> Self {
        let styles = part.root_element().children();
        Styles(styles.filter_map(|it| Some((attribute(it, "styleId")?, it))).collect())
    }

    /// A style and those that it is based on.
    fn line(&self, id: Option<&str>) -> impl Iterator<Item = Node<'a, 'input>> {
        let base = |style: &Node| self.0.get(value(child(*style, "basedOn")?)?).copied();
        std::iter::successors(id.and_then(|it| self.0.get(it).copied()), base).take(20)
    }

    /// Ids are translated, and names are not.
    fn name(&self, id: Option<&str>) -> String {
        let name = self.line(id).next().and_then(|it| value(child(it, "name")?));
        letters(name.or(id).unwrap_or(""))
    }

    /// Whether a run is hidden or struck out, by itself or by a style.
    fn hides(&self, run: Node, paragraph_style: Option<&str>) -> bool {
        let own_style = child(run, "rPr").and_then(|it| value(child(it, "rStyle")?));
        ["vanish", "strike", "dstrike"].iter().any(|property| {
            let mut styles = self.line(own_style).chain(self.line(paragraph_style));
            switch(run, property).or_else(|| styles.find_map(|it| switch(it, property)))
                == Some(true)
        })
    }
}

/// The instructions of the fields that are open. One may run over many paragraphs.
#[derive(Default)]
struct Fields(Vec<String>);

impl Fields {
    fn follow(&mut self, run: Node) {
        for node in run.children() {
            match (attribute(node, "fldCharType"), self.0.last_mut()) {
                (Some("begin"), _) => self.0.push(String::new()),
                (Some("end"), _) => drop(self.0.pop()),
                (_, Some(open)) if is(node, "instrText") => *open += node.text().unwrap_or(""),
                _ => {}
            }
        }
    }

    fn is_in_contents(&self) -> bool {
        self.0.first().is_some_and(|it| it.trim_start().starts_with("TOC"))
    }
}

fn paragraph(node: Node, styles: &Styles, fields: &mut Fields) -> String {
    let properties = child(node, "pPr");
    let style = properties.and_then(|it| value(child(it, "pStyle")?));
    let name = styles.name(style);
    let is_styled = |names: &Class| names.iter().any(|it| name.contains(it));
    let prefix = if is_styled(&HEADING_STYLES) {
        "# "
    } else if is_styled(&QUOTE_STYLES) {
        "> "
    } else if name.contains("listbullet")
        || properties.is_some_and(|it| child(it, "numPr").is_some())
    {
        "- "
    } else {
        ""
    };
    // Word splits runs wherever the writer paused, even inside a word.
    let mut runs: Vec<(&str, String)> = Vec::new();
    for run in node.descendants().filter(|&it| is(it, "r") && is_in_the_flow(it)) {
        fields.follow(run);
        if fields.is_in_contents() || styles.hides(run, style) {
            continue;
        }
        let (emphasis, text) = (emphasis(run), run_text(run));
        match runs.last_mut() {
            Some(last) if last.0 == emphasis => last.1 += &text,
            _ => runs.push((emphasis, text)),
        }
    }
    let mut line = String::new();
    for (emphasis, text) in runs {
        // Markdown's emphasis starts and ends at a word.
        let words = text.trim_matches(|c: char| !c.is_alphanumeric());
        let (before, after) =
            text.split_once(words).filter(|_| !words.is_empty()).unwrap_or((&text, ""));
        let emphasis = if words.is_empty() { "" } else { emphasis };
        line.extend([&escaped(before), emphasis, &escaped(words), emphasis, &escaped(after)]);
    }
    let is_contents = name.starts_with("toc") || name.starts_with("verzeichnis");
    if is_contents || line.trim().is_empty() {
        return String::new();
    }
    format!("{prefix}{}\n\n", line.trim())
}

/// As text in markdown, with the spaces at its ends.
fn escaped(text: &str) -> String {
    text.split(' ').map(plain::markdown).collect::<Vec<_>>().join(" ")
}

fn run_text(run: Node) -> String {
    let piece = |node: Node<'_, '_>| match node.tag_name().name() {
        "t" => node.text().unwrap_or("").replace(char::is_whitespace, " "),
        "tab" | "br" | "cr" => " ".to_owned(),
        "noBreakHyphen" => "-".to_owned(),
        _ => String::new(),
    };
    run.children().map(piece).collect()
}

fn emphasis(run: Node) -> &'static str {
    let is_on = |name: &str| switch(run, name) == Some(true);
    match (is_on("b"), is_on("i")) {
        (true, _) => "**",
        (false, true) => "*",
        (false, false) => "",
    }
}

/// A text box stands in the file twice, and moved text at its old place too.
fn is_in_the_flow(node: Node) -> bool {
    let is_contents = |it: Node| {
        let gallery = ["sdtPr", "docPartObj", "docPartGallery"].into_iter().try_fold(it, child);
        gallery.and_then(value) == Some("Table of Contents")
    };
    !node.ancestors().any(|it| match it.tag_name().name() {
        "txbxContent" | "moveFrom" | "del" => true,
        "sdt" => is_contents(it),
        _ => false,
    })
}

/// What a run or a style says of a property such as bold, if anything.
fn switch(node: Node, name: &str) -> Option<bool> {
    let switch = child(child(node, "rPr")?, name)?;
    Some(!matches!(value(switch), Some("0" | "false" | "off")))
}

fn is(node: Node, name: &str) -> bool {
    node.tag_name().name() == name
}

fn child<'a, 'input>(node: Node<'a, 'input>, name: &str) -> Option<Node<'a, 'input>> {
    node.children().find(|&it| is(it, name))
}

fn value<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    attribute(node, "val")
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    Some(node.attributes().find(|it| it.name() == name)?.value())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// Laid out as Word Online saves it.
    fn read(body: &str, styles: &str) -> String {
        let relation = |purpose: &str, target: &str| {
            format!(
                r#"<Relationships><Relationship Type="x/{purpose}" Target="{target}"/></Relationships>"#
            )
        };
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, xml) in [
            ("_rels/.rels", relation("officeDocument", "/word/document2.xml")),
            ("word/_rels/document2.xml.rels", relation("styles", "styles2.xml")),
            (
                "word/document2.xml",
                format!(r#"<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>"#),
            ),
            ("word/styles2.xml", format!(r#"<w:styles xmlns:w="w">{styles}</w:styles>"#)),
        ] {
            archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(xml.as_bytes()).unwrap();
        }
        markdown(archive.finish().unwrap().get_ref()).unwrap()
    }

    #[test]
    fn a_document_keeps_its_structure_and_loses_what_was_deleted() {
        let body = r#"<w:p><w:pPr><w:pStyle w:val="Titre1"/></w:pPr><w:r><w:t>Rye</w:t></w:r></w:p>
            <w:p><w:r><w:t xml:space="preserve">I kn</w:t></w:r><w:r><w:t xml:space="preserve">ead </w:t></w:r>
              <w:del><w:r><w:delText>fast</w:delText></w:r></w:del>
              <w:ins><w:r><w:rPr><w:b/></w:rPr><w:t xml:space="preserve">slowly. </w:t></w:r></w:ins><w:r><w:t>2*3</w:t></w:r></w:p>
            <w:p><w:pPr><w:pStyle w:val="Zitat"/></w:pPr><w:r><w:t>Not mine</w:t></w:r></w:p>"#;
        let styles = r#"<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>"#;
        assert_eq!(read(body, styles), "# Rye\n\nI knead **slowly**. 2\\*3\n\n> Not mine\n\n");
        assert!(markdown(b"Rye").unwrap_err().to_string().contains("no Word document"));
    }

    #[test]
    fn hidden_and_struck_text_is_left_out() {
        let styles = r#"<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
            <w:style w:styleId="Aside"><w:basedOn w:val="Secret"/></w:style>"#;
        let body = r#"<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>
              <w:r><w:rPr><w:strike/></w:rPr><w:t>struck</w:t></w:r><w:r><w:rPr><w:dstrike/></w:rPr><w:t>twice</w:t></w:r>
              <w:r><w:rPr><w:rStyle w:val="Aside"/></w:rPr><w:t>styled</w:t></w:r></w:p>
            <w:p><w:pPr><w:pStyle w:val="Aside"/></w:pPr><w:r><w:t>inherited</w:t></w:r>
              <w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>Shown</w:t></w:r></w:p>"#;
        assert_eq!(read(body, styles), "Shown\n\n");
    }

    #[test]
    fn a_table_of_contents_is_left_out_however_it_is_marked() {
        let styles = r#"<w:style w:styleId="TM1"><w:name w:val="toc 1"/></w:style>"#;
        let body = r#"<w:sdt><w:sdtPr><w:docPartObj><w:docPartGallery w:val="Table of Contents"/></w:docPartObj></w:sdtPr>
              <w:sdtContent><w:p><w:r><w:t>Contents</w:t></w:r></w:p></w:sdtContent></w:sdt>
            <w:p><w:pPr><w:pStyle w:val="TM1"/></w:pPr><w:r><w:t>The leak 2</w:t></w:r></w:p>
            <w:p><w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText> TOC \o</w:instrText></w:r><w:r><w:t>One 3</w:t></w:r></w:p>
            <w:p><w:r><w:t>Two 4</w:t></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r></w:p>
            <w:p><w:r><w:t>It leaked.</w:t></w:r></w:p>"#;
        assert_eq!(read(body, styles), "It leaked.\n\n");
    }
}
