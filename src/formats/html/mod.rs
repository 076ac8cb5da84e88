//! HTML as markdown: a post, an article, or what a word processor puts on the clipboard.

mod element;
#[cfg(test)]
mod tests;

use html5gum::{DefaultEmitter, Token, Tokenizer};

use self::element::{Element, is_block};
use super::markdown::{self, Block, Paragraph, Role, Row, Style, WIDEST_SPAN};

/// An element that is nested deeper takes the place of the last one.
const DEEPEST: usize = 200;

/// Whether a cell of an export holds HTML.
pub fn has_blocks(text: &str) -> bool {
    ["</p>", "</div>", "</li>", "<br", "<!-- wp:"].iter().any(|it| text.contains(it))
}

/// All the text that a browser would show.
pub fn markdown(html: &str) -> String {
    markdown::write(&Reader::default().read(html))
}

/// Like [`markdown`], without what a site puts round an article.
pub fn article(html: &str) -> String {
    markdown::write(&Reader { skips_furniture: true, ..Reader::default() }.read(html))
}

/// The bare words.
pub(super) fn text(html: &str) -> String {
    fn words(blocks: &[Block]) -> String {
        let of_block = |block: &Block| match block {
            Block::Paragraph(paragraph) => paragraph.text.plain() + " ",
            Block::Table(rows) => {
                rows.iter().flat_map(|it| &it.cells).map(|it| words(it)).collect()
            }
            Block::Rule => String::new(),
        };
        blocks.iter().map(of_block).collect()
    }
    words(&Reader::default().read(html))
}

#[derive(Default)]
struct Reader {
    skips_furniture: bool,
    open: Vec<Scope>,
    blocks: Vec<Block>,
    tables: Vec<Table>,
    paragraph: Paragraph,
    /// What a list item's or a footnote's first words make of their paragraph.
    next_role: Option<Role>,
}

/// An open element, with what it inherits.
#[derive(Clone, Default)]
struct Scope {
    name: String,
    is_left_out: bool,
    is_list_marker: bool,
    is_quoted: bool,
    keeps_line_ends: bool,
    role: Role,
    style: Style,
    lists: usize,
    /// In a numbered list, that of the next item.
    number: Option<usize>,
}

#[derive(Default)]
struct Table {
    rows: Vec<Row>,
    /// For each column, the number of rows down to which a merged cell fills it.
    filled: Vec<usize>,
    /// In the last row.
    open_cell: Option<usize>,
}

impl Reader {
    fn read(mut self, html: &str) -> Vec<Block> {
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            match &token {
                Token::StartTag(tag) => self.start(&Element::of(tag)),
                Token::EndTag(tag) => self.end(&String::from_utf8_lossy(&tag.name)),
                Token::String(text) => self.text(&String::from_utf8_lossy(text)),
                _ => {}
            }
        }
        self.close_from(0);
        self.end_paragraph();
        self.blocks
    }

    fn scope(&self) -> Scope {
        self.open.last().cloned().unwrap_or_default()
    }

    fn start(&mut self, element: &Element) {
        let name = &*element.name;
        self.close_implied(name);
        self.close_from(DEEPEST);
        let mut scope = Scope { name: name.to_owned(), ..self.scope() };
        scope.is_left_out |= element.is_unseen() || self.skips_furniture && element.is_furniture();
        if !scope.is_left_out {
            if is_block(name) {
                self.end_paragraph();
            }
            scope.style = element.style(&scope.style);
            scope.is_quoted |= element.is_quotation();
            scope.is_list_marker |= element.is_list_marker();
            scope.keeps_line_ends = element.keeps_line_ends().unwrap_or(scope.keeps_line_ends);
            self.enter(element, &mut scope);
        }
        if element.has_content() {
            self.open.push(scope);
        }
    }

    fn enter(&mut self, element: &Element, scope: &mut Scope) {
        if let Some(level) = element.heading_level() {
            scope.role = Role::Heading(level);
        } else if let Some(number) = element.footnote("_ftnref") {
            (self.next_role, scope.is_left_out) = (Some(Role::Footnote(number)), true);
        } else if let Some(number) = element.footnote("_ftn") {
            self.paragraph.text.push_footnote_mark(number);
            scope.is_left_out = true;
        } else if element.name == "li" || element.list_depth().is_some() {
            let depth = element.list_depth().unwrap_or(scope.lists.saturating_sub(1));
            let list = self.open.iter_mut().rfind(|it| matches!(&*it.name, "ul" | "ol"));
            let number = list.and_then(|list| list.number.replace(list.number? + 1));
            (self.next_role, scope.role) =
                (Some(Role::Item { depth, number }), Role::InItem(depth));
        }
        match &*element.name {
            "br" => self.paragraph.text.push("\n", &scope.style),
            "hr" => self.add(Block::Rule),
            "code" if self.open.iter().any(|it| it.name == "pre") => scope.role = Role::Code,
            "ul" => (scope.lists, scope.number) = (scope.lists + 1, None),
            "ol" => {
                (scope.lists, scope.number) = (scope.lists + 1, element.number("start").or(Some(1)))
            }
            "table" => self.tables.push(Table::default()),
            "tr" | "td" | "th" if let Some(table) = self.tables.last_mut() => table.enter(element),
            _ => {}
        }
    }

    /// HTML lets a writer leave out the closing tags of paragraphs, items, rows and cells.
    fn close_implied(&mut self, name: &str) {
        let (closed, within): (&[&str], &[&str]) = match name {
            "li" => (&["li"], &["ul", "ol", "table"]),
            "td" | "th" => (&["td", "th"], &["table"]),
            "tr" => (&["tr"], &["table"]),
            _ if is_block(name) => (&["p"], &["table", "button"]),
            _ => return,
        };
        let is_among = |names: &[&str], scope: &Scope| names.contains(&&*scope.name);
        let nearest = self.open.iter().rposition(|it| is_among(closed, it) || is_among(within, it));
        if let Some(at) = nearest.filter(|&at| is_among(closed, &self.open[at])) {
            self.close_from(at);
        }
    }

    fn end(&mut self, name: &str) {
        match self.open.iter().rposition(|it| it.name == name) {
            Some(at) => self.close_from(at),
            None if is_block(name) => self.end_paragraph(),
            None => {}
        }
    }

    fn close_from(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(scope) = self.open.pop()
        {
            if scope.is_left_out || !is_block(&scope.name) {
                continue;
            }
            self.end_paragraph();
            match &*scope.name {
                "li" | "p" => self.next_role = None,
                "table" if let Some(table) = self.tables.pop() => {
                    self.add(Block::Table(table.rows))
                }
                _ => {}
            }
        }
    }

    fn text(&mut self, text: &str) {
        let Scope {
            is_left_out, is_list_marker, is_quoted, keeps_line_ends, role, mut style, ..
        } = self.scope();
        let is_heading = matches!(role, Role::Heading(_));
        if is_left_out {
            return;
        }
        if is_list_marker && !is_heading {
            // A letter, as in "a.", reads as a bullet.
            if let Some(Role::Item { number, .. }) = &mut self.next_role {
                let last = text.trim().trim_end_matches(['.', ')']).rsplit(['.', '(']).next();
                *number = number.or(last.and_then(|it| it.parse().ok()));
            }
            return;
        }
        if !text.trim().is_empty() && self.paragraph.text.is_blank() {
            let first_role = self.next_role.take().filter(|_| !is_heading);
            (self.paragraph.role, self.paragraph.is_quoted) =
                (first_role.unwrap_or(role), is_quoted);
        }
        style.is_bold &= !is_heading;
        let text = if keeps_line_ends { text.to_owned() } else { text.replace('\n', " ") };
        self.paragraph.text.push(&text, &style);
    }

    fn end_paragraph(&mut self) {
        let paragraph = std::mem::take(&mut self.paragraph);
        if !paragraph.text.is_blank() {
            self.add(Block::Paragraph(paragraph));
        }
    }

    /// What stands in a table and in none of its cells, such as a caption, goes before it.
    fn add(&mut self, block: Block) {
        let cell = self.tables.iter_mut().rev().find_map(Table::cell);
        cell.unwrap_or(&mut self.blocks).push(block);
    }
}

impl Table {
    /// Starts a row or a cell.
    fn enter(&mut self, element: &Element) {
        if element.name == "tr" || self.rows.is_empty() {
            self.rows.push(Row { is_header: true, cells: Vec::new() });
            self.open_cell = None;
        }
        let rows = self.rows.len();
        let Some(row) = self.rows.last_mut().filter(|_| element.name != "tr") else { return };
        let span = |name| element.number(name).unwrap_or(1).max(1);
        let taken = self.filled.iter().skip(row.cells.len()).take_while(|&&it| it >= rows).count();
        let start = row.cells.len() + taken;
        let end = start + span("colspan").min(WIDEST_SPAN);
        row.is_header &= element.name == "th";
        row.cells.resize_with(end, Vec::new);
        self.filled.resize(self.filled.len().max(end), 0);
        self.filled[start..end].fill(rows + span("rowspan") - 1);
        self.open_cell = Some(start);
    }

    fn cell(&mut self) -> Option<&mut Vec<Block>> {
        self.rows.last_mut()?.cells.get_mut(self.open_cell?)
    }
}
