//! What each column of a table holds, were its document a script.

use super::labels::{Name, name_of};
use super::prose::{BlockKind, Container, Prose};
use super::timecode::Timecode;

/// Takes the cells of one table, each with its row and column. Empty cells are missing.
pub fn read(cells: &mut [Prose], places: &[(usize, usize)]) {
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
            *place == (0, column) && cell.text.eq_ignore_ascii_case("text")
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
