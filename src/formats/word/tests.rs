use std::io::{Cursor, Write};

use super::markdown;

/// Laid out as Word Online saves it. Each further part comes with its purpose.
fn packed(body: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let relation = |purpose: &str, target: &str| {
        format!(r#"<Relationship Id="{purpose}" Type="x/{purpose}" Target="{target}"/>"#)
    };
    let root = |inside: &str| format!(r#"<w:root xmlns:w="w">{inside}</w:root>"#);
    let mut relations = relation("hyperlink", "https://example.org");
    let mut files = vec![
        ("_rels/.rels".to_owned(), root(&relation("officeDocument", "/word/document2.xml"))),
        ("word/document2.xml".to_owned(), root(&format!("<w:body>{body}</w:body>"))),
    ];
    for (purpose, xml) in parts {
        relations += &relation(purpose, &format!("{purpose}2.xml"));
        files.push((format!("word/{purpose}2.xml"), root(xml)));
    }
    files.push(("word/_rels/document2.xml.rels".to_owned(), root(&relations)));
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn read(body: &str, styles: &str) -> String {
    markdown(&packed(body, &[("styles", styles)])).unwrap()
}

fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{}</w:p>", run(text))
}

#[test]
fn a_document_keeps_its_structure_and_loses_what_was_deleted() {
    let body = r#"<w:p><w:pPr><w:pStyle w:val="Titre1"/></w:pPr><w:r><w:t>Rye</w:t></w:r></w:p>
        <w:p><w:r><w:t xml:space="preserve">I kn</w:t></w:r><w:r><w:t xml:space="preserve">ead </w:t></w:r>
          <w:del><w:r><w:delText>fast</w:delText></w:r></w:del>
          <w:ins><w:r><w:rPr><w:b/></w:rPr><w:t xml:space="preserve">slowly. </w:t></w:r></w:ins><w:r><w:t>2*3</w:t></w:r></w:p>
        <w:p><w:pPr><w:pStyle w:val="Zitat"/></w:pPr><w:r><w:t>Not mine</w:t></w:r></w:p>"#;
    let styles = r#"<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>"#;
    assert_eq!(read(body, styles), "# Rye\n\nI knead **slowly.** 2\\*3\n\n> Not mine\n");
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
    assert_eq!(read(body, styles), "Shown\n");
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
    assert_eq!(read(body, styles), "It leaked.\n");
}

#[test]
fn headings_keep_their_levels_under_a_title() {
    let styled = |id: &str| paragraph(&format!(r#"<w:pStyle w:val="{id}"/>"#), id);
    let styles = r#"<w:style w:styleId="Beat"><w:pPr><w:outlineLvl w:val="2"/></w:pPr></w:style>"#;
    let body = ["Titel", "berschrift1", "Heading2", "Beat", "TitleCardText"].map(styled).concat();
    let expected = "# Titel\n\n## berschrift1\n\n### Heading2\n\n#### Beat\n\nTitleCardText\n";
    assert_eq!(read(&body, styles), expected);
}

#[test]
fn a_table_keeps_its_columns_and_loses_a_deleted_row() {
    let cell = |text: &str| format!("<w:tc>{}</w:tc>", paragraph("", text));
    let row = |properties: &str, cells: String| {
        format!("<w:tr><w:trPr>{properties}</w:trPr>{cells}</w:tr>")
    };
    let wide = format!(
        r#"<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>{}</w:tc>"#,
        paragraph("", "Oven")
    );
    let rows = [
        row("", ["Time", "Visual", "Audio"].map(cell).concat()),
        row("", wide + &cell("Rye keeps.")),
        row("<w:del/>", ["a", "b", "c"].map(cell).concat()),
        row(
            r#"<w:gridBefore w:val="2"/>"#,
            format!("<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>", cell("Yes.")),
        ),
    ];
    let expected = "| Time | Visual | Audio |\n| --- | --- | --- |\n| Oven |  | Rye keeps. |\n|  |  | Yes. |\n";
    assert_eq!(read(&format!("<w:tbl>{}</w:tbl>", rows.concat()), ""), expected);
}

#[test]
fn tracked_changes_are_accepted() {
    let body = [
        paragraph("<w:rPr><w:del/></w:rPr>", "Rye "),
        format!(
            "<w:p><w:moveFrom>{0}</w:moveFrom>{1}<w:moveTo>{0}</w:moveTo></w:p>",
            run("well."),
            run("keeps ")
        ),
    ];
    assert_eq!(read(&body.concat(), ""), "Rye keeps well.\n");
}

#[test]
fn a_text_box_is_read_once_after_its_paragraph() {
    let text_box = format!("<w:txbxContent>{}</w:txbxContent>", paragraph("", "Boxed."));
    let body = format!(
        "<w:p>{}<w:r><AlternateContent><Choice>{text_box}</Choice><Fallback>{text_box}</Fallback></AlternateContent></w:r>{}</w:p>",
        run("Rye "),
        run("keeps.")
    );
    assert_eq!(read(&body, ""), "Rye keeps.\n\nBoxed.\n");
}

#[test]
fn footnotes_and_links_stay_and_of_the_comments_only_those_to_voicegate() {
    let note =
        |id: u8, text: &str| format!(r#"<w:note w:id="{id}">{}</w:note>"#, paragraph("", text));
    let body = format!(
        r#"<w:p><w:hyperlink w:id="hyperlink">{}</w:hyperlink>{}<w:r><w:footnoteReference w:id="7"/></w:r>
        <w:r><w:commentReference w:id="1"/><w:commentReference w:id="2"/></w:r></w:p>"#,
        run("Rye"),
        run(" keeps.")
    );
    let (footnotes, comments) = (
        note(6, "Deleted.") + &note(7, "A week."),
        note(1, "Does it?") + &note(2, "Voicegate-disable-line"),
    );
    let file = packed(&body, &[("footnotes", &footnotes), ("comments", &comments)]);
    let expected =
        "[Rye](https://example.org) keeps.[^1] <!-- voicegate-disable-line -->\n\n[^1]: A week.\n";
    assert_eq!(markdown(&file).unwrap(), expected);
}

#[test]
fn lists_are_counted_and_a_worded_number_is_text() {
    let level = |depth: u8, form: &str, text: &str| {
        format!(
            r#"<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>"#
        )
    };
    let numbering = format!(
        r#"<w:abstractNum w:abstractNumId="5">{}{}{}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="5"/></w:num>"#,
        level(0, "decimal", "%1."),
        level(1, "bullet", "o"),
        level(2, "decimal", "Scene %3:")
    );
    let item = |(depth, text): (u8, &str)| {
        paragraph(
            &format!(r#"<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>"#),
            text,
        )
    };
    let body = [(0, "Mix"), (1, "by hand"), (0, "Wait"), (2, "Oven")].map(item).concat();
    let read = markdown(&packed(&body, &[("numbering", &numbering)])).unwrap();
    assert_eq!(read, "1. Mix\n   - by hand\n2. Wait\n\nScene 1: Oven\n");
}

#[test]
fn a_border_under_a_paragraph_is_a_rule() {
    let border = r#"<w:pBdr><w:bottom w:val="single"/></w:pBdr>"#;
    let body = [paragraph(border, ""), paragraph(border, "Rye."), paragraph("", "Salt.")];
    assert_eq!(read(&body.concat(), ""), "Rye.\n\n---\n\nSalt.\n");
}

#[test]
fn typed_frontmatter_stays_as_it_was_typed() {
    let lines = ["---", "sources:", "  - text_excerpt: a*b", "---", "Rye keeps."];
    let body = lines.map(|it| paragraph("", it)).concat();
    assert_eq!(read(&body, ""), "---\nsources:\n  - text_excerpt: a*b\n---\n\nRye keeps.\n");
}

#[test]
fn text_that_is_only_embedded_is_not_passed_over() {
    let cause = markdown(&packed("<w:altChunk/>", &[])).unwrap_err().to_string();
    assert!(cause.contains("save it in Word"), "{cause}");
}
