//! What each column of a table holds, were its document a script.
//!
//! A long table is parsed in pieces. So a [`Cell`] keeps only what its own row shows, and [`read`]
//! works out the rest from those on each keystroke.

use super::Block;
use super::chunks::Tail;
use super::labels::{Name, name_of};
use super::prose::{BlockKind, Container, Prose};
use super::timecode::Timecode;

/// A table that is being parsed, in markdown or HTML.
#[derive(Default)]
pub struct Table {
    /// The row and column of each of its blocks. An empty cell has none, and one in HTML may have several.
    places: Vec<(usize, usize)>,
    rows: usize,
    /// In the last row.
    cells: usize,
    top: Top,
}

/// What a table's first row is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Top {
    /// A header, if it reads as one.
    #[default]
    Unmarked,
    /// A header, whatever it holds.
    Header,
    /// The table began in the chunk before.
    Continued,
}

/// A block's place in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    opens_table: bool,
    opens_row: bool,
    column: usize,
    /// What it names, if it is a header or opens its row.
    name: Name,
    /// Its row's.
    pub time: Option<Timecode>,
}

/// What a whole table says of one of its blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    /// What its header or its row's label says that it holds.
    pub holds: Option<Name>,
    /// It is the first of a row that may be a beat.
    pub starts_row: bool,
}

/// Further cells of a row count as one.
const WIDEST: usize = 64;

/// The empty header under which the later rows of a markdown table parse alone.
pub fn empty_header(columns: usize) -> String {
    format!("|{}\n|{}\n", " |".repeat(columns), "-|".repeat(columns))
}

impl Table {
    pub fn new(top: Top) -> Table {
        Table { top, ..Table::default() }
    }

    /// The tail of a chunk that ends in this markdown table, of `length` bytes.
    pub fn tail(&self, length: usize) -> Tail {
        let columns = self.cells;
        // The next chunk's offsets count from its empty header, which must not start before the text.
        let has_room = columns < WIDEST && empty_header(columns).len() <= length;
        if has_room && !self.places.is_empty() { Tail::Table { columns } } else { Tail::Unfinished }
    }

    pub fn start_row(&mut self) {
        (self.rows, self.cells) = (self.rows + 1, 0);
    }

    pub fn start_cell(&mut self) {
        self.cells = (self.cells + 1).min(WIDEST);
    }

    pub fn add_block(&mut self) {
        self.places.push((self.rows, self.cells.saturating_sub(1)));
    }

    /// Takes all blocks so far, of which the last are the table's.
    pub fn finish(self, blocks: &mut [Prose]) {
        // A caption stands before the first row.
        let places = &self.places[self.places.partition_point(|it| it.0 == 0)..];
        let mut start = blocks.len() - places.len();
        for (number, row) in places.chunk_by(|a, b| a.0 == b.0).enumerate() {
            let cells = &mut blocks[start..start + row.len()];
            start += row.len();
            let is_top = number == 0 && self.top != Top::Continued;
            // Converters put an empty header above a Word table's own.
            let is_header =
                is_top && (cells.iter().all(is_name) || row[0].0 == 1 && self.top == Top::Header);
            let time =
                cells.iter().filter(|it| it.words <= 6).find_map(|it| Timecode::find(&it.text));
            for (index, (prose, &(_, column))) in cells.iter_mut().zip(row).enumerate() {
                let (opens_row, opens_table) = (index == 0, index == 0 && is_top);
                let name =
                    if is_header || opens_row { name_of(&prose.text) } else { Name::Unknown };
                prose.kind = if is_header { BlockKind::TableHeader } else { BlockKind::TableCell };
                prose.container =
                    Container::Cell(Cell { opens_table, opens_row, column, name, time });
            }
        }
    }
}

fn is_name(cell: &Prose) -> bool {
    cell.words <= 6 && !cell.text.ends_with(['.', '!', '"', '”', '“'])
}

/// Gives each block of each table its [`Placement`].
pub fn read(blocks: &mut [Block]) {
    let goes_on = |_: &Block, next: &Block| next.cell().is_some_and(|it| !it.opens_table);
    for table in blocks.chunk_by_mut(goes_on).filter(|it| it[0].cell().is_some()) {
        let names = column_names(table);
        let is_script = names.iter().any(|it| matches!(it, Name::Speech | Name::Shown));
        let mut label = None;
        for block in table {
            let Some(&cell) = block.cell() else { continue };
            if cell.opens_row {
                // In a table of two columns, each row may be a label and its text.
                let is_label = cell.name != Name::Unknown && !cell.name.is_part();
                label = (is_label && names.len() == 2 && !is_script).then_some(cell.name);
            }
            let is_header = block.kind == BlockKind::TableHeader;
            let holds = match names[cell.column] {
                _ if is_header || label.is_some() && cell.opens_row => Some(Name::Direction),
                _ if label.is_some() => label,
                name
                @ (Name::Speech | Name::Shown | Name::Screen | Name::Caption | Name::Notes) => {
                    Some(name)
                }
                Name::Unknown if !is_script => None,
                _ => Some(Name::Direction),
            };
            let may_be_beat = (is_script || cell.time.is_some()) && !is_header && label.is_none();
            block.placement = Placement { holds, starts_row: cell.opens_row && may_be_beat };
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Column {
    name: Name,
    is_headed_text: bool,
    words: usize,
    rows: usize,
}

fn column_names(table: &[Block]) -> Vec<Name> {
    let mut columns: Vec<Column> = Vec::new();
    for block in table {
        let Some(cell) = block.cell() else { continue };
        columns.resize(columns.len().max(cell.column + 1), Column::default());
        let column = &mut columns[cell.column];
        if block.kind == BlockKind::TableHeader {
            column.name = if cell.name == Name::Script { Name::Speech } else { cell.name };
            column.is_headed_text |= block.text.eq_ignore_ascii_case("text");
        } else {
            column.words += block.words;
            column.rows += 1;
        }
    }
    // Beside "Line", "Speaker" holds names. With no column for speech, "Text" is what is said.
    let spoken = columns.iter().filter(|it| it.name == Name::Speech).count();
    let name = |column: &Column| {
        let is_short = column.words < 3 * column.rows;
        match column.name {
            Name::Speech if spoken > 1 && is_short => Name::Direction,
            _ if spoken == 0 && !is_short && column.is_headed_text => Name::Speech,
            name => name,
        }
    };
    columns.iter().map(name).collect()
}

#[cfg(test)]
mod tests;
