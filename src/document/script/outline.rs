//! Lays a script's titles and labels over its lines: which section each is in, and what claims it.

use std::ops::Range;

use super::claims;
use super::line::{Claim, Form, Line, Scope};
use crate::document::Correction;
use crate::document::cues::leads::{LINE_LEVEL, Label, Title};
use crate::document::cues::reason::Reason;
use crate::document::cues::{Cue, Text};
use crate::document::labels::Name;
use crate::document::prose::Container;
use crate::document::timecode::Timecode;
use crate::document::{Block, BlockKind};
use crate::text::Span;

#[derive(Default)]
pub struct Outline<'a> {
    pub blocks: &'a [Block],
    /// The first holds what stands before any title.
    pub sections: Vec<Section<'a>>,
    pub lines: Vec<Line<'a>>,
    /// What is scaffolding under any convention, in the source.
    pub asides: Vec<(Span, Reason)>,
    /// Directions in brackets or under a label.
    pub directions: usize,
    /// Slides, with what is said in the notes under each.
    pub is_slides: bool,
    pub speaks_in_fences: bool,
    /// Lines in italics tell the action, again and again.
    pub directs_in_italics: bool,
    /// The sections from the first beat on, up to the last if none can be missing after it.
    pub body: Range<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Section<'a> {
    pub opening: Opening,
    pub title: Option<&'a Title>,
    /// The block in which it starts.
    pub block: Option<&'a Block>,
    pub name: Name,
    pub level: u8,
    pub timecode: Option<Timecode>,
    pub parent: usize,
    /// What its heading, or one above it, says of all its text.
    pub field: Option<Name>,
    /// That heading is known word for word, and not by its head alone as "Open source" is.
    pub is_field_listed: bool,
    /// The nearest section around it, or itself, that is timed or named as a part of a script.
    pub anchor: Option<usize>,
    pub correction: Option<Correction>,
    pub pause_milliseconds: usize,
}

impl Section<'_> {
    pub fn is_counted(&self) -> bool {
        self.timecode.is_some() || matches!(self.name, Name::Beat | Name::Scene)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Opening {
    #[default]
    Top,
    /// The document's own title.
    Head,
    Title,
    Rule,
    TableRow,
}

impl<'a> Outline<'a> {
    pub fn of(blocks: &'a [Block]) -> Outline<'a> {
        let (sections, lines) = (vec![Section::default()], Vec::with_capacity(blocks.len()));
        let outline = Outline { blocks, sections, lines, ..Outline::default() };
        let mut reader = Reader { outline, ..Reader::default() };
        for (index, block) in blocks.iter().enumerate() {
            reader.block(index, block);
        }
        claims::settle(&mut reader.outline);
        reader.outline
    }

    pub fn is_in_beat(&self, line: &Line) -> bool {
        self.sections[line.section].anchor.is_some()
    }

    /// Whether a line stands in a beat, or in a section among them that may be one by another name.
    pub fn is_in_script(&self, line: &Line) -> bool {
        self.body.contains(&line.section) || self.is_in_beat(line)
    }

    /// The section that opens a line's beat, or else its own.
    pub fn beat_of(&self, line: &Line) -> usize {
        self.sections[line.section].anchor.unwrap_or(line.section)
    }

    /// "This is spoken" on a heading does not overrule the labels under it.
    pub fn correction(&self, line: &Line) -> Option<Correction> {
        let has_label = line.label.is_some()
            && !line.is_by_heading
            && !matches!(line.claim, Claim::Unmarked | Claim::Named(Name::Unknown));
        let of_section = self.sections[line.section].correction;
        line.text.correction.or(of_section.filter(|&it| it == Correction::Note || !has_label))
    }

    /// Whether a line goes on after a scene's title: "**Shot 2** Slow push on the door".
    pub fn describes_shot(&self, line: &Line) -> bool {
        let (section, start) = (&self.sections[line.section], line.text.span.start);
        section.name == Name::Scene
            && section.title.is_some_and(|it| it.span.end + 1 >= start)
            && section.block.is_some_and(|it| std::ptr::eq(it, line.block))
            && line.block.line_starts.binary_search(&start).is_err()
    }

    /// Whether `section` is `ancestor` or lies under it.
    pub fn is_within(&self, mut section: usize, ancestor: usize) -> bool {
        while section > ancestor {
            section = self.sections[section].parent;
        }
        section == ancestor
    }
}

#[derive(Default)]
struct Reader<'a> {
    outline: Outline<'a>,
    /// A label on a line of its own, and one that stands within its reach.
    outer: Option<Scope<'a>>,
    inner: Option<Scope<'a>>,
    /// A quotation is open from an earlier paragraph.
    in_quote: bool,
    /// The line on which the last one opened. It may go on under labels and subheadings.
    quotation: Option<usize>,
    is_under_slide: bool,
    in_cell: bool,
    follows_quote: bool,
}

impl<'a> Reader<'a> {
    fn block(&mut self, index: usize, block: &'a Block) {
        if block.follows_rule {
            self.is_under_slide = false;
            self.open(Opening::Rule, block, None, None, None);
        }
        if let Some(cell) = block.cell().filter(|_| block.placement.starts_row) {
            self.open(Opening::TableRow, block, None, cell.time, None);
        }
        // A label reaches neither into a cell nor out of one, except a note's.
        if self.in_cell || block.cell().is_some() {
            self.outer.take_if(|it| {
                it.label.name != Name::Notes || self.in_cell && it.block + 1 == index
            });
            self.inner = None;
        }
        self.in_cell = block.cell().is_some();
        let is_credit = block.cues.is_byline && self.follows_quote && block.corrections.is_empty();
        self.follows_quote =
            block.in_blockquote || block.text.ends_with(crate::text::words::is_quote_mark);
        if is_credit {
            return self.outline.asides.push((block.extent(), Reason::Credit));
        }
        let mut title = None;
        for (at, cue) in block.cues.cues.iter().enumerate() {
            match cue {
                // The rows of a table are its sections.
                Cue::Title(it, _) if self.in_cell => title = Some(it.span),
                Cue::Title(it, correction) => {
                    let is_head = it.level == 1
                        && !it.name.is_part()
                        && it.timecode.is_none_or(|it| it.start.is_none() || it.start > Some(0))
                        && self.outline.sections.iter().take(4).all(|it| it.level != 1);
                    self.open(
                        if is_head { Opening::Head } else { Opening::Title },
                        block,
                        Some(it),
                        it.timecode,
                        *correction,
                    );
                    title = Some(it.span);
                }
                Cue::Label(label, is_alone) => {
                    let is_spent = !is_alone && !block.cues.has_text_after(at);
                    self.label(index, block, label, *is_alone, is_spent)
                }
                Cue::Text(text) => self.text(index, block, text, title == Some(text.span)),
                Cue::Aside(span, reason) => {
                    if let (Reason::Pause(length), Some(section)) =
                        (*reason, self.outline.sections.last_mut())
                    {
                        section.pause_milliseconds += length as usize;
                    }
                    self.outline.directions += usize::from(
                        matches!(reason, Reason::Direction | Reason::Pause(_))
                            && span.len() * 2 > block.text.len().min(60),
                    );
                    self.outline.asides.push((block.source(*span), *reason));
                }
            }
        }
    }

    fn open(
        &mut self,
        opening: Opening,
        block: &'a Block,
        title: Option<&'a Title>,
        timecode: Option<Timecode>,
        correction: Option<Correction>,
    ) {
        let sections = &mut self.outline.sections;
        let name = title.filter(|_| opening != Opening::Head).map_or(Name::Unknown, |it| it.name);
        let timecode = timecode.filter(|_| opening != Opening::Head);
        // "**Notes:**" holds on over the bold lines and timecodes under it, up to the next beat.
        let in_notes = self.outer.is_some_and(|it| it.label.name == Name::Notes);
        let level = match title {
            Some(title)
                if title.level == LINE_LEVEL && name == Name::Unknown && timecode.is_none() =>
            {
                LINE_LEVEL + 1
            }
            Some(title) => title.level,
            None => LINE_LEVEL + u8::from(opening == Opening::TableRow) * 2,
        };
        let mut parent = sections.len() - 1;
        let ends_at_rule =
            |it: &Section| opening == Opening::Rule && it.field.is_some() && it.anchor.is_some();
        while parent > 0
            && (sections[parent].level >= level
                || sections[parent].opening == Opening::Rule
                || ends_at_rule(&sections[parent]))
        {
            parent = sections[parent].parent;
        }
        let above = sections[parent];
        let is_timed = timecode.is_some_and(|it| {
            it.start.is_some() || !matches!(name, Name::Notes | Name::Fact | Name::Direction)
        });
        let is_anchor = name.is_part()
            || is_timed
                && !matches!(name, Name::Script | Name::Holder | Name::Speech if timecode.is_some_and(|it| name != Name::Speech || it.start.is_none()));
        let field = match (above.field, name) {
            (_, Name::Beat) => None,
            (Some(Name::Notes), _) => above.field,
            _ if in_notes && level > LINE_LEVEL => Some(Name::Notes),
            (_, Name::Speech | Name::Script) if above.anchor.is_some() || name == Name::Speech => {
                Some(Name::Speech)
            }
            (Some(Name::Direction | Name::Fact | Name::Caption), _)
                if level >= LINE_LEVEL && (above.is_field_listed || !is_anchor) =>
            {
                above.field
            }
            _ if is_anchor => None,
            (
                _,
                Name::Notes
                | Name::Direction
                | Name::Fact
                | Name::Shown
                | Name::Screen
                | Name::Headline
                | Name::Caption,
            ) => Some(name),
            (Some(Name::Speech), _) if above.anchor.is_none() || level < LINE_LEVEL => None,
            (field, _) => field,
        };
        let is_field_listed = if field == above.field {
            above.is_field_listed
        } else {
            title.is_some_and(|it| it.is_listed)
        };
        let anchor = if is_anchor && field.is_none_or(|it| it == Name::Speech) {
            Some(sections.len())
        } else {
            above.anchor
        };
        let correction = correction
            .or(above.correction.filter(|_| above.level < LINE_LEVEL || opening != Opening::Rule));
        sections.push(Section {
            opening,
            title,
            block: Some(block),
            name,
            level,
            timecode,
            parent,
            field,
            is_field_listed,
            anchor,
            correction,
            pause_milliseconds: 0,
        });
        // A label on its own line reaches into the table or the bold line under it.
        if level <= LINE_LEVEL {
            self.outer = None;
        }
        (self.inner, self.in_quote) = (None, false);
    }

    /// A label is spent if only a direction or a credit follows it, as in "Due: [Date]".
    fn label(
        &mut self,
        index: usize,
        block: &'a Block,
        label: &'a Label,
        is_alone: bool,
        is_spent: bool,
    ) {
        self.outline.directions +=
            usize::from(matches!(label.name, Name::Direction | Name::Shown | Name::Screen));
        if is_alone || is_spent {
            self.outline.asides.push((block.source(label.span), Reason::Label));
        }
        self.is_under_slide |= label.is_slide_notes;
        let scope = Scope {
            label,
            block: index,
            list_depth: block.list_depth,
            is_fenced: block.is_fenced(),
            is_alone,
            last: is_spent.then_some((Form::Paragraph, index)),
            announces: false,
        };
        let is_nested = self.outer.is_some_and(|outer| match outer.label.name {
            Name::Notes => label.name != Name::Speech || block.list_depth > outer.list_depth,
            Name::Speech => {
                block.list_depth > outer.list_depth
                    || matches!(label.name, Name::Unknown | Name::Notes) && !label.is_marked
            }
            _ => {
                block.list_depth > outer.list_depth
                    || block.is_fenced()
                        && outer.block < index
                        && !self
                            .outline
                            .lines
                            .last()
                            .is_some_and(|it| it.block.is_fenced() && it.label.is_none())
            }
        });
        if is_nested {
            self.inner = Some(scope);
        } else {
            (self.outer, self.inner) = (Some(scope), None);
        }
        self.in_quote &= label.name == Name::Unknown && !label.is_marked;
    }

    fn text(&mut self, index: usize, block: &'a Block, text: &'a Text, is_title: bool) {
        let form = match block.container {
            _ if text.is_quoted || self.in_quote => Form::Quoted,
            Container::Fence => Form::Fence,
            Container::Cell(_) => Form::Cell,
            _ if block.in_blockquote => Form::Blockquote,
            _ if block.kind == BlockKind::ListItem || text.has_bullet => Form::List,
            _ => Form::Paragraph,
        };
        self.in_quote = (self.in_quote || text.opens_quote) && !text.closes_quote;
        let section = self.outline.sections.len() - 1;
        let mut line = Line {
            block,
            index,
            text,
            section,
            is_title,
            label: None,
            is_first: false,
            is_at_label: false,
            is_under_slide: self.is_under_slide,
            is_in_quotation: false,
            claim: Claim::Unmarked,
            is_by_heading: false,
            has_speaker: false,
            form,
        };
        if !is_title && text.bracketed.is_none() {
            for slot in [&mut self.inner, &mut self.outer] {
                let Some(scope) = slot else { continue };
                let Some(claim) = scope.claim(&line) else {
                    slot.take_if(|it| it.label.name != Name::Speech || !it.is_alone);
                    continue;
                };
                if line.label.is_none() {
                    (line.label, line.is_first) =
                        (Some(scope.label), !scope.is_alone && scope.last.is_none());
                }
                // In "**Visual:**", "- Left: a desk" is one more direction.
                let is_vague = matches!(line.claim, Claim::Unmarked | Claim::Named(Name::Unknown));
                if is_vague || claim == Claim::Named(Name::Notes) {
                    line.claim = claim;
                    line.is_at_label |= scope.stands_on(&line);
                }
                scope.last = Some(
                    scope
                        .last
                        .filter(|it| it.0.is_set_apart() && !form.is_set_apart())
                        .unwrap_or((form, index)),
                );
                scope.announces = text.ends_in_colon || scope.announces && form == Form::List;
            }
        }
        let own = match block.container {
            Container::Cell(_) => block.placement.holds,
            Container::Note => Some(Name::Notes),
            _ => None,
        };
        let is_vague = matches!(line.claim, Claim::Unmarked | Claim::Named(Name::Unknown));
        if let Some(name) = text.bracketed.or(own.filter(|&it| {
            is_vague
                || it == Name::Notes && (self.in_cell || line.claim != Claim::Named(Name::Speech))
        })) {
            line.claim = Claim::Named(name);
        }
        self.outline.lines.push(line);
        self.follow_quotation(text);
    }

    fn follow_quotation(&mut self, text: &Text) {
        let last = self.outline.lines.len() - 1;
        if text.opens_quote {
            self.quotation = Some(last);
        } else if text.closes_quote
            && let Some(first) = self.quotation.take()
        {
            let Line { section, label, .. } = self.outline.lines[first];
            if self.outline.is_within(self.outline.lines[last].section, section) {
                self.outline.lines[first..].iter_mut().for_each(|it| it.enter_quotation(label));
            }
        }
    }
}
