use super::Span;

/// Replaces the bytes of `span` with `text`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Edit {
        Edit { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Edit {
        Edit::replace(Span::at(offset), text)
    }

    pub fn delete(span: Span) -> Edit {
        Edit::replace(span, "")
    }

    /// The smallest single edit that turns `before` into `after`, if they differ.
    pub fn between(before: &str, after: &str) -> Option<Edit> {
        let same = |pair: &(u8, u8)| pair.0 == pair.1;
        let mut head = before.bytes().zip(after.bytes()).take_while(same).count();
        if head == before.len() && head == after.len() {
            return None;
        }
        while !is_edge(before, head) || !is_edge(after, head) {
            head -= 1;
        }
        let backwards = before.bytes().rev().zip(after.bytes().rev());
        let mut tail =
            backwards.take(before.len().min(after.len()) - head).take_while(same).count();
        while !is_edge(before, before.len() - tail) || !is_edge(after, after.len() - tail) {
            tail -= 1;
        }
        Some(Edit::replace(Span::new(head, before.len() - tail), &after[head..after.len() - tail]))
    }
}

/// Editors have no position inside a character or between CR and LF.
fn is_edge(text: &str, offset: usize) -> bool {
    text.is_char_boundary(offset)
        && !(text[..offset].ends_with('\r') && text[offset..].starts_with('\n'))
}

/// Applies edits that do not overlap. Insertions at one offset keep their order.
pub fn apply_edits(text: &str, edits: &[Edit]) -> String {
    let mut sorted: Vec<&Edit> = edits.iter().collect();
    sorted.sort_by_key(|edit| edit.span);
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in sorted {
        result.push_str(&text[copied..edit.span.start]);
        result.push_str(&edit.text);
        copied = edit.span.end;
    }
    result + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_edit_between_two_texts_splits_no_character_and_no_line_end() {
        assert_eq!(Edit::between("same", "same"), None);
        assert_eq!(Edit::between("aäb", "aöb"), Some(Edit::replace(Span::new(1, 3), "ö")));
        assert_eq!(Edit::between("a\r\nb", "a\nb"), Some(Edit::replace(Span::new(1, 3), "\n")));
        assert_eq!(Edit::between("aa", "aaa"), Some(Edit::insert(2, "a")));
    }
}
