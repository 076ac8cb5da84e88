//! What each column of a table holds, were its document a script.

use super::labels::{Name, name_of};
use super::prose::{BlockKind, Container, Prose};
use super::timecode::Timecode;

/// A table that is being read, in markdown or HTML.
#[derive(Default)]
pub struct Table {
    /// The row and column of each of its blocks. An empty cell has none, and one in HTML may have several.
    places: Vec<(usize, usize)>,
    rows: usize,
    /// In the last row.
    cells: usize,
    /// Its first row is a header, whatever that holds.
    has_header: bool,
}

/// Further cells of a row count as one.
const WIDEST: usize = 64;

impl Table {
    pub fn with_header() -> Table {
        Table { has_header: true, ..Table::default() }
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
        let start = blocks.len() - places.len();
        let cells = &mut blocks[start..];
        let Some(first_row) = places.chunk_by(|a, b| a.0 == b.0).next() else { return };
        // Converters put an empty header above a Word table's own.
        let is_name =
            |cell: &Prose| cell.words <= 6 && !cell.text.ends_with(['.', '!', '"', '”', '“']);
        let is_header =
            cells[..first_row.len()].iter().all(is_name) || first_row[0].0 == 1 && self.has_header;
        for (index, cell) in cells.iter_mut().enumerate() {
            let is_header = is_header && index < first_row.len();
            cell.kind = if is_header { BlockKind::TableHeader } else { BlockKind::TableCell };
        }
        read(cells, places);
    }
}

fn read(cells: &mut [Prose], places: &[(usize, usize)]) {
    let width = places.iter().map(|&(_, column)| column + 1).max().unwrap_or(0);
    let mut names = vec![Name::Unknown; width];
    let (mut words, mut rows) = (vec![0; width], vec![0; width]);
    for (cell, &(_, column)) in cells.iter().zip(places) {
        if cell.kind == BlockKind::TableHeader {
            names[column] = match name_of(&cell.text) {
                Name::Script => Name::Speech,
                name => name,
            };
        } else {
            words[column] += cell.words;
            rows[column] += 1;
        }
    }
    // Beside "Line", "Speaker" holds names. With no column for speech, "Text" is what is said.
    let spoken = names.iter().filter(|&&it| it == Name::Speech).count();
    for (column, name) in names.iter_mut().enumerate() {
        let is_short = words[column] < 3 * rows[column];
        let is_text = |(cell, place): (&Prose, &(usize, usize))| {
            place.1 == column
                && cell.kind == BlockKind::TableHeader
                && cell.text.eq_ignore_ascii_case("text")
        };
        if *name == Name::Speech && spoken > 1 && is_short {
            *name = Name::Direction;
        } else if spoken == 0 && !is_short && cells.iter().zip(places).take(width).any(is_text) {
            *name = Name::Speech;
        }
    }
    let is_script = names.iter().any(|it| matches!(it, Name::Speech | Name::Shown));
    let mut start = 0;
    for row in places.chunk_by(|a, b| a.0 == b.0) {
        let cells = &mut cells[start..start + row.len()];
        start += row.len();
        let time = cells.iter().filter(|it| it.words <= 6).find_map(|it| Timecode::find(&it.text));
        // In a table of two columns, each row may be a label and its text.
        let label = Some(name_of(&cells[0].text))
            .filter(|&it| width == 2 && !is_script && it != Name::Unknown && !it.is_part());
        for (index, (cell, &(_, column))) in cells.iter_mut().zip(row).enumerate() {
            let is_header = cell.kind == BlockKind::TableHeader;
            let column = match names[column] {
                _ if is_header => Some(Name::Direction),
                _ if label.is_some() => label.filter(|_| index > 0).or(Some(Name::Direction)),
                name
                @ (Name::Speech | Name::Shown | Name::Screen | Name::Caption | Name::Notes) => {
                    Some(name)
                }
                Name::Unknown if !is_script => None,
                _ => Some(Name::Direction),
            };
            let starts_row =
                index == 0 && !is_header && (is_script || time.is_some()) && label.is_none();
            cell.container = Container::Cell { column, starts_row, time };
        }
    }
}
