//! A Word document as markdown, with its tracked changes taken as accepted.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use roxmltree::Node;

use crate::language::WordList;
use crate::language::lists::profile::{HEADING_STYLES, QUOTE_STYLES};
use crate::text::{MAX_FILE_BYTES, plain};

/// Word's markup is several times as long as the text in it.
const MOST_XML_BYTES: usize = 5 * MAX_FILE_BYTES;

pub fn markdown(path: &Path) -> Result<String> {
    const NOT_WORD: &str = "it is no Word document, or is damaged or locked with a password";
    ensure!(path.is_file(), "it is not a regular file");
    let mut archive = zip::ZipArchive::new(File::open(path)?).ok().context(NOT_WORD)?;
    let body = archive.by_name("word/document.xml").ok().context(NOT_WORD)?;
    let mut xml = String::new();
    body.take(MOST_XML_BYTES as u64 + 1).read_to_string(&mut xml).context(NOT_WORD)?;
    ensure!(xml.len() <= MOST_XML_BYTES, "unpacked, it is larger than the limit of 50 MB");
    let document = roxmltree::Document::parse(&xml).context(NOT_WORD)?;
    let paragraphs = document.descendants().filter(|&it| is(it, "p") && is_in_the_flow(it));
    Ok(paragraphs.map(paragraph).collect())
}

fn paragraph(node: Node) -> String {
    let properties = child(node, "pPr");
    let style = properties.and_then(|it| value(child(it, "pStyle")?)).unwrap_or("").to_lowercase();
    let is_styled = |names: &WordList| names.iter().any(|it| style.contains(it));
    let prefix = if is_styled(&HEADING_STYLES) {
        "# "
    } else if is_styled(&QUOTE_STYLES) {
        "> "
    } else if style.contains("listbullet")
        || properties.is_some_and(|it| child(it, "numPr").is_some())
    {
        "- "
    } else {
        ""
    };
    // Word splits runs wherever the writer paused, even inside a word.
    let mut runs: Vec<(&str, String)> = Vec::new();
    for run in node.descendants().filter(|&it| is(it, "r") && is_in_the_flow(it)) {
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
    let is_on = |name: &str| {
        let switch = child(run, "rPr").and_then(|it| child(it, name));
        switch.is_some_and(|it| !matches!(value(it), Some("0" | "false")))
    };
    match (is_on("b"), is_on("i")) {
        (true, _) => "**",
        (false, true) => "*",
        (false, false) => "",
    }
}

/// A text box stands in the file twice, and moved text at its old place too.
fn is_in_the_flow(node: Node) -> bool {
    !node.ancestors().any(|it| ["txbxContent", "moveFrom", "del"].iter().any(|name| is(it, name)))
}

fn is(node: Node, name: &str) -> bool {
    node.tag_name().name() == name
}

fn child<'a, 'input>(node: Node<'a, 'input>, name: &str) -> Option<Node<'a, 'input>> {
    node.children().find(|&it| is(it, name))
}

fn value<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    Some(node.attributes().find(|it| it.name() == "val")?.value())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_document_keeps_its_structure_and_loses_what_was_deleted() {
        let body = r#"<w:document xmlns:w="w"><w:body>
            <w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Rye</w:t></w:r></w:p>
            <w:p><w:r><w:t xml:space="preserve">I kn</w:t></w:r><w:r><w:t xml:space="preserve">ead </w:t></w:r>
              <w:del><w:r><w:delText>fast</w:delText></w:r></w:del>
              <w:ins><w:r><w:rPr><w:b/></w:rPr><w:t xml:space="preserve">slowly. </w:t></w:r></w:ins><w:r><w:t>2*3</w:t></w:r></w:p>
            <w:p><w:pPr><w:pStyle w:val="Zitat"/></w:pPr><w:r><w:t>Not mine</w:t></w:r></w:p>
            </w:body></w:document>"#;
        let file = tempfile::NamedTempFile::new().unwrap();
        assert!(markdown(file.path()).unwrap_err().to_string().contains("no Word document"));
        let mut archive = zip::ZipWriter::new(file.reopen().unwrap());
        archive.start_file("word/document.xml", zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(body.as_bytes()).unwrap();
        archive.finish().unwrap();
        assert_eq!(
            markdown(file.path()).unwrap(),
            "# Rye\n\nI knead **slowly**. 2\\*3\n\n> Not mine\n\n"
        );
    }
}
