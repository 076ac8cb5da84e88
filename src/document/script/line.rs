//! One line of a script, and how far a label reaches over such lines.

use crate::document::Block;
use crate::document::cues::Text;
use crate::document::cues::leads::Label;
use crate::document::cues::wording::Wording;
use crate::document::labels::Name;
use crate::text::Span;

pub struct Line<'a> {
    pub block: &'a Block,
    /// The block's.
    pub index: usize,
    pub text: &'a Text,
    pub section: usize,
    pub is_title: bool,
    pub label: Option<&'a Label>,
    /// It follows its label directly, in the same block.
    pub is_first: bool,
    /// It is on its label's line, or in the paragraph or list that a label on a line of its own opens.
    pub is_at_label: bool,
    /// It stands under a slide's `notes:`.
    pub is_under_slide: bool,
    /// A quotation that opened on an earlier line is closed on this one or a later one.
    pub is_in_quotation: bool,
    pub claim: Claim,
    /// The claim is its section's heading's.
    pub is_by_heading: bool,
    /// Its label is the name of someone who speaks.
    pub has_speaker: bool,
    pub form: Form,
}

/// What a label, a column or a heading says of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Unmarked,
    Named(Name),
    /// A later paragraph after one that a speech label opens.
    AfterSpeech,
}

impl Claim {
    pub fn is_vague(self) -> bool {
        matches!(self, Claim::Unmarked | Claim::AfterSpeech | Claim::Named(Name::Unknown))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Quoted,
    Blockquote,
    Fence,
    Paragraph,
    List,
    Cell,
}

impl Form {
    pub fn is_set_apart(self) -> bool {
        matches!(self, Form::Quoted | Form::Blockquote | Form::Fence)
    }
}

impl Line<'_> {
    pub const STYLES: usize = 6 * 2 * 5;

    pub fn wording(&self) -> Wording {
        self.text.wording(self.block)
    }

    /// Inside a quotation, a word before a colon is said too. `outer` is the quotation's own label.
    pub fn enter_quotation(&mut self, outer: Option<&Label>) {
        let is_wording = |label: &Label| {
            let is_channel = matches!(
                label.name,
                Name::Speech | Name::Shown | Name::Screen | Name::Direction | Name::Notes
            );
            outer.is_none_or(|it| it.span != label.span) && !(is_channel && label.is_listed)
        };
        if self.label.is_some_and(is_wording) {
            self.claim = Claim::Unmarked;
        }
        if self.form != Form::Fence && !self.text.is_italic {
            self.form = Form::Quoted;
        }
        self.is_in_quotation = true;
    }

    /// In its block's text, with the label that stands before it.
    pub fn with_label(&self) -> Span {
        let label = self.label.filter(|_| self.is_first);
        Span::new(label.map_or(self.text.span.start, |it| it.span.start), self.text.span.end)
    }

    /// Equal for lines that look alike.
    pub fn style(&self) -> usize {
        let claim = match self.claim {
            Claim::Unmarked | Claim::AfterSpeech => 0,
            Claim::Named(Name::Unknown) => 1,
            Claim::Named(Name::Speech) => 2,
            Claim::Named(Name::Shown | Name::Screen | Name::Caption) => 3,
            Claim::Named(_) => 4,
        };
        let is_aside = claim == 0
            && self.form != Form::Quoted
            && (self.text.is_italic || self.wording().is_enclosed);
        (claim * 2 + usize::from(is_aside)) * 6 + self.form as usize
    }

    pub fn is_marked_as_speech(&self) -> bool {
        match self.claim {
            Claim::Named(name) => name == Name::Speech,
            _ => self.form.is_set_apart() && !self.block.quotations.is_borrowed,
        }
    }

    pub fn is_claimed_for_screen(&self) -> bool {
        matches!(self.claim, Claim::Named(Name::Shown | Name::Screen | Name::Headline))
    }

    pub fn is_italic_remark(&self) -> bool {
        let is_alone =
            self.text.starts_line && self.form == Form::Paragraph && self.claim.is_vague();
        self.text.is_italic && is_alone && !self.wording().is_personal()
    }

    pub fn is_plain_sentence(&self) -> bool {
        self.form == Form::Paragraph && self.text.is_sentence && !self.text.is_italic
    }
}

/// How far a label reaches.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub label: &'a Label,
    pub block: usize,
    pub list_depth: u8,
    pub is_alone: bool,
    pub is_fenced: bool,
    /// The form and the block of the last line that it took.
    pub last: Option<(Form, usize)>,
    /// What it took last announces a list.
    pub announces: bool,
}

impl Scope<'_> {
    /// Whether the next line that it claims is the label's own, beyond doubt.
    pub fn stands_on(&self, line: &Line) -> bool {
        let Some((_, block)) = self.last else { return true };
        let is_in_same_block = block == line.index;
        line.form == Form::List || is_in_same_block && (self.is_alone || !line.text.starts_line)
    }

    /// What the label says of the next line, if it reaches that far.
    pub fn claim(&self, line: &Line) -> Option<Claim> {
        let (name, named) = (self.label.name, Some(Claim::Named(self.label.name)));
        let is_under = line.block.list_depth > self.list_depth;
        let has_left_list = line.index != self.block && self.list_depth > 0 && !is_under;
        let Some((form, block)) = self.last else { return named.filter(|_| !has_left_list) };
        let is_same_line = block == line.index && !line.text.starts_line;
        let is_alike = form.is_set_apart()
            && (line.form == form || line.block.in_blockquote || line.block.is_fenced());
        match name {
            _ if has_left_list || self.is_fenced && !line.block.is_fenced() => None,
            Name::Notes if self.is_alone => named,
            // What is not quoted beside a quoted line is a remark on it.
            Name::Speech | Name::Unknown if form == Form::Quoted && !line.form.is_set_apart() => {
                named.filter(|_| is_same_line && line.wording().is_personal())
            }
            _ if is_same_line => named,
            Name::Notes if block == line.index && line.form != Form::Quoted => named,
            Name::Speech if form.is_set_apart() => named.filter(|_| is_alike),
            Name::Speech
                if self.is_alone && !self.label.is_shouted
                    || block == line.index
                    || self.announces
                    || self.label.is_slide_notes =>
            {
                named
            }
            Name::Speech => Some(Claim::AfterSpeech),
            Name::Unknown if self.label.is_shouted && block == line.index => named,
            Name::Unknown if self.label.is_shouted => Some(Claim::AfterSpeech),
            _ if line.form == Form::List
                && (self.announces || self.is_alone && form == Form::List) =>
            {
                named
            }
            _ if !self.is_alone => None,
            // "**Visual:**" on its own line takes the next paragraph, list or fence.
            _ if line.form == Form::Quoted && form != Form::Quoted && !is_under => None,
            _ if line.block.is_fenced() => named.filter(|_| form.is_set_apart()),
            _ => named.filter(|_| block == line.index || is_under),
        }
    }
}

pub fn words<'a>(lines: impl Iterator<Item = &'a Line<'a>>) -> usize {
    lines.map(|line| line.text.words).sum()
}
