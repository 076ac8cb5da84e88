//! Formatted text, as the readers of Word and HTML find it, written as markdown.

mod inline;

pub use self::inline::{Style, Text};

/// Markdown has no deeper heading.
const DEEPEST_HEADING: usize = 6;
/// No script has more columns, whatever a cell claims to span.
pub const WIDEST_SPAN: usize = 64;

pub enum Block {
    Paragraph(Paragraph),
    Table(Vec<Row>),
    Rule,
}

#[derive(Default)]
pub struct Paragraph {
    pub role: Role,
    pub is_quoted: bool,
    pub text: Text,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Body,
    /// With its level, from 1.
    Heading(usize),
    /// `depth` starts at 0. A bullet has no number.
    Item {
        depth: usize,
        number: Option<usize>,
    },
    /// A further paragraph of the last item at this depth.
    InItem(usize),
    Code,
    Footnote(usize),
}

#[derive(Default)]
pub struct Row {
    pub is_header: bool,
    /// A merged cell is followed by an empty one for each further column that it spans.
    pub cells: Vec<Vec<Block>>,
}

pub fn write(blocks: &[Block]) -> String {
    let (frontmatter, body) = frontmatter(blocks).unwrap_or((String::new(), blocks));
    let mut writer = Writer { markdown: frontmatter, ..Writer::default() };
    writer.blocks(body);
    writer.close_fence();
    writer.markdown
}

/// What was typed between two lines of `---` at the start, and the blocks after it.
fn frontmatter(blocks: &[Block]) -> Option<(String, &[Block])> {
    let mut typed = String::new();
    for (at, block) in blocks.iter().enumerate() {
        let Block::Paragraph(paragraph) = block else { return None };
        if paragraph.text.is_blank() {
            continue;
        }
        typed.extend([paragraph.text.plain().replace('\u{a0}', " ").trim_end(), "\n"]);
        if !typed.starts_with("---\n") {
            return None;
        }
        if typed.ends_with("\n---\n") {
            return Some((typed, &blocks[at + 1..]));
        }
    }
    None
}

#[derive(Default)]
struct Writer {
    markdown: String,
    /// For each open list item, its depth and the width of its marker.
    items: Vec<(usize, usize)>,
    /// The lines of code that are not written yet.
    code: String,
    is_in_quote: bool,
}

impl Writer {
    fn blocks(&mut self, blocks: &[Block]) {
        for block in blocks {
            match block {
                Block::Paragraph(paragraph) => self.paragraph(paragraph),
                Block::Table(rows) => self.table(rows),
                // At the start it would open frontmatter.
                Block::Rule if self.markdown.is_empty() => {}
                Block::Rule => self.unnested("---\n"),
            }
        }
    }

    fn paragraph(&mut self, Paragraph { role, is_quoted, text }: &Paragraph) {
        if *role == Role::Code {
            self.code.extend([text.plain().trim_end(), "\n"]);
            return;
        }
        if text.is_blank() {
            return;
        }
        self.close_fence();
        let quote = if *is_quoted { "> " } else { "" };
        let stays_in_quote = *is_quoted && self.is_in_quote;
        if *is_quoted != self.is_in_quote {
            self.items.clear();
        }
        self.is_in_quote = *is_quoted;
        let goes_on_list = matches!(role, Role::Item { .. }) && !self.items.is_empty();
        if !self.markdown.is_empty() && !goes_on_list {
            self.markdown += if stays_in_quote { ">\n" } else { "\n" };
        }
        let (first, further) = self.prefixes(*role);
        let mut lines = text.lines();
        if matches!(role, Role::Heading(_)) {
            lines = vec![lines.join(" ")];
        }
        for (at, line) in lines.iter().enumerate() {
            let is_broken = !line.is_empty() && lines.get(at + 1).is_some_and(|it| !it.is_empty());
            let line = format!("{quote}{}{line}", if at == 0 { &first } else { &further });
            self.markdown.extend([line.trim_end(), if is_broken { "  \n" } else { "\n" }]);
        }
    }

    /// What stands before a paragraph's first line, and before the others.
    fn prefixes(&mut self, role: Role) -> (String, String) {
        match role {
            Role::Item { depth, .. } => self.items.retain(|it| it.0 < depth),
            Role::InItem(depth) => self.items.retain(|it| it.0 <= depth),
            _ => self.items.clear(),
        }
        let indent = " ".repeat(self.items.iter().map(|it| it.1).sum());
        match role {
            Role::Heading(level) => ("#".repeat(level.clamp(1, DEEPEST_HEADING)) + " ", indent),
            Role::Item { depth, number } => {
                let marker = number.map_or("- ".to_owned(), |it| format!("{it}. "));
                self.items.push((depth, marker.len()));
                (format!("{indent}{marker}"), indent + &" ".repeat(marker.len()))
            }
            Role::Footnote(number) => (format!("[^{number}]: "), " ".repeat(4)),
            Role::Body | Role::InItem(_) | Role::Code => (indent.clone(), indent),
        }
    }

    fn table(&mut self, mut rows: &[Row]) {
        // A title over all columns is not their header.
        while let [first, second, ..] = rows
            && first.filled_cells() <= 1
            && second.looks_like_a_header()
        {
            first.cells.iter().for_each(|cell| self.blocks(cell));
            rows = &rows[1..];
        }
        // Pages and callouts are laid out with tables too.
        if rows.len() < 2 || rows.iter().all(|row| row.filled_cells() <= 1) {
            return rows.iter().flat_map(|row| &row.cells).for_each(|cell| self.blocks(cell));
        }
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let line = |mut cells: Vec<String>| {
            cells.resize(width, String::new());
            format!("| {} |\n", cells.join(" | "))
        };
        let mut lines: Vec<String> = rows.iter().map(|row| line(row.texts())).collect();
        // Markdown has no table without a header, and a header is never speech.
        if !rows[0].is_header && !rows[0].looks_like_a_header() {
            lines.insert(0, line(Vec::new()));
        }
        lines.insert(1, line(vec!["---".to_owned(); width]));
        self.unnested(&lines.concat());
    }

    /// Writes lines that belong to no list or quotation.
    fn unnested(&mut self, lines: &str) {
        self.close_fence();
        self.items.clear();
        self.is_in_quote = false;
        self.markdown.extend([if self.markdown.is_empty() { "" } else { "\n" }, lines]);
    }

    fn close_fence(&mut self) {
        let code = std::mem::take(&mut self.code);
        if !code.trim().is_empty() {
            let fence = if code.contains("```") { "~~~~" } else { "```" };
            self.unnested(&format!("{fence}\n{}\n{fence}\n", code.trim_matches('\n')));
        }
    }
}

impl Row {
    fn texts(&self) -> Vec<String> {
        self.cells.iter().map(|cell| lines_of(cell).join("<br>").replace('|', "\\|")).collect()
    }

    fn filled_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !lines_of(cell).is_empty()).count()
    }

    fn looks_like_a_header(&self) -> bool {
        let is_name = |text: &String| {
            text.split(' ').count() <= 3
                && !text.trim_end_matches('*').ends_with(['.', '!', '?', '"', '”', '“'])
                && !text.contains(|it: char| it.is_ascii_digit())
        };
        self.filled_cells() > 1 && self.texts().iter().all(is_name)
    }
}

/// A cell of a markdown table holds lines, and no blocks.
fn lines_of(blocks: &[Block]) -> Vec<String> {
    let mut lines = Vec::new();
    for block in blocks {
        match block {
            Block::Paragraph(paragraph) => lines.extend(paragraph.text.lines()),
            Block::Table(rows) => {
                lines.extend(rows.iter().flat_map(|row| &row.cells).flat_map(|it| lines_of(it)));
            }
            Block::Rule => {}
        }
    }
    lines.retain(|it| !it.is_empty());
    lines
}
