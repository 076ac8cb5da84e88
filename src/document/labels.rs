//! What a heading or label names, by its words alone.

use unicode_normalization::UnicodeNormalization;

use crate::language::Word;
use crate::language::lexicon::labels as lists;
use crate::text::search::find_byte;
use crate::text::words::is_word_character;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Name {
    /// "Beat", or a name that the config gives. It declares a script.
    Beat,
    /// "Scene 2", "Shot 4", a screenplay's scene heading.
    Scene,
    /// "Part 2", "Slide 4".
    Numbered,
    Hook,
    Close,
    /// "Intro", "Problem".
    Part,
    /// A whole script: "Version 2", "Full script".
    Script,
    /// "Storyboard", "Timeline".
    Holder,
    Speech,
    /// Text on screen.
    Shown,
    /// Text on screen, or a description of the picture.
    Screen,
    /// "Title".
    Headline,
    Caption,
    Direction,
    Notes,
    /// A fact about the video or advice on making it, which can be a topic too.
    Fact,
    #[default]
    Unknown,
}

impl Name {
    /// Whether it names a stretch of the script's time, rather than one of its channels.
    pub fn is_part(self) -> bool {
        matches!(
            self,
            Name::Beat | Name::Scene | Name::Numbered | Name::Hook | Name::Close | Name::Part
        )
    }
}

const LONGEST: usize = 60;

/// The words of a text in lower case, with one space between them and no punctuation.
pub fn bare(text: &str) -> String {
    let plain = |byte: u8| if byte.is_ascii_alphanumeric() { byte | 0x20 } else { b' ' };
    let (mut joined, mut rest) = (Vec::with_capacity(text.len()), text);
    loop {
        let (ascii, others) =
            rest.split_at(find_byte(rest, 0, |it, _| it > 0x7f).unwrap_or(rest.len()));
        joined.extend(ascii.bytes().map(plain));
        let Some(c) = others.chars().next() else { break };
        // An accent of its own goes on with a word, and starts none.
        let is_in_word = joined.last().is_some_and(|&it| it != b' ');
        if is_word_character(c) && (is_in_word || c.is_alphanumeric()) {
            c.to_lowercase().for_each(|it| joined.extend(it.encode_utf8(&mut [0; 4]).bytes()));
        } else {
            joined.push(b' ');
        }
        rest = &others[c.len_utf8()..];
    }
    joined.dedup_by(|next, kept| (*next == b' ') & (*kept == b' '));
    let joined = str::from_utf8(joined.trim_ascii()).expect("whole characters");
    if joined.is_ascii() { joined.to_owned() } else { joined.nfc().collect() }
}

/// What a label or a table's column names.
pub fn name_of(label: &str) -> Name {
    named(label, &[], false)
}

/// A heading has more words than a label, so only the last of them says what it is.
pub fn named(label: &str, beat_names: &[String], is_heading: bool) -> Name {
    let label = label.trim_start_matches(|c: char| !c.is_alphabetic());
    if is_beat(label, "beat") || beat_names.iter().any(|name| is_beat(label, name)) {
        return Name::Beat;
    }
    if lists::SLUGLINES.iter().any(|it| label.starts_with(it)) && label.contains([' ', '.']) {
        return Name::Scene;
    }
    let label = &label[..label.floor_char_boundary(2 * LONGEST)];
    let mut clauses =
        label.split(['(', '[', ']', ':', '—', '–', '|', '·', ',']).flat_map(|it| it.split(" - "));
    let head = clauses.next().unwrap_or("");
    let names = head
        .split(['/', '&', '+'])
        .flat_map(|it| it.split(" and "))
        .flat_map(|it| it.split(" und "));
    let name =
        names.map(|it| name_of_words(&bare(it), is_heading)).min_by_key(|&it| precedence(it));
    match name.unwrap_or(Name::Unknown) {
        // "Step 5: Call to action"
        Name::Unknown if is_heading => {
            let mut later = clauses.map(|it| name_of_words(&bare(it), true));
            later.find(|it| matches!(it, Name::Hook | Name::Close)).unwrap_or(Name::Unknown)
        }
        name => name,
    }
}

/// Which name counts in "Audio / Text" or "On-screen / B-roll".
fn precedence(name: Name) -> u8 {
    match name {
        Name::Speech | Name::Script => 0,
        Name::Notes | Name::Hook | Name::Close => 1,
        Name::Direction | Name::Caption => 2,
        Name::Unknown => 4,
        _ => 3,
    }
}

fn name_of_words(phrase: &str, is_heading: bool) -> Name {
    let mut words: Vec<&str> = phrase.split(' ').collect();
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    if let [first, second, ..] = words[..] {
        let is_counted = is_number(second) || words.len() == 2 && lists::NUMBERS.contains(second);
        // What a heading counts is no direction: "Schnitt 3", "Bild 2".
        let is_filmed = lists::FILMED.contains(first)
            || is_heading
                && words.len() == 2
                && second.len() <= 2
                && listed(first) == Some(Name::Direction)
                && !lists::TAKE.contains(first);
        if is_counted && is_filmed {
            return Name::Scene;
        } else if is_counted && lists::NUMBERED.contains(first) {
            return Name::Numbered;
        } else if (is_counted || words.len() == 2 && second.len() == 1)
            && lists::TAKE.contains(first)
        {
            return Name::Script;
        }
    }
    words.retain(|word| !is_number(word));
    if words.is_empty() || phrase.len() > LONGEST {
        return Name::Unknown;
    }
    if let Some(name) = listed(&words.join(" ")) {
        return name;
    }
    let qualifier = words.iter().skip(1).position(|word| lists::QUALIFIERS.contains(word));
    let head = &words[..qualifier.map_or(words.len(), |at| at + 1)];
    // "Cut to text on screen" and "Final call to action" end in what they are.
    let ending = (words.len() > 3).then(|| listed(&words[words.len() - 3..].join(" "))).flatten();
    ending.or_else(|| by_head(head, is_heading)).unwrap_or(Name::Unknown)
}

fn by_head(words: &[&str], is_heading: bool) -> Option<Name> {
    let (first, last) = (words[0], words[words.len() - 1]);
    if words.len() > 4 {
        return None;
    }
    if lists::DESCRIPTION.contains(last) && lists::PLATFORMS.contains(first) {
        return Some(Name::Caption);
    }
    let pair = |at: usize| listed(&words.get(at..at + 2)?.join(" "));
    let by_end =
        pair(words.len().saturating_sub(2)).or_else(|| listed(last)).or_else(|| compound(last));
    let by_end = by_end.filter(|_| words.len() == 1 || !lists::DESCRIPTION.contains(last));
    let by_start = pair(0).or_else(|| listed(first)).or_else(|| compound(first));
    match (by_start, by_end) {
        // "Visual hook" and "Music intro" are no parts, and "Hook options" is no beat.
        (Some(Name::Direction), Some(end)) if end.is_part() && !is_heading => by_start,
        (Some(Name::Shown), Some(Name::Screen | Name::Direction)) => by_start,
        // "Thumbnail text" is not in the video.
        (Some(Name::Notes), Some(Name::Shown | Name::Headline)) => by_start,
        (Some(Name::Screen), None) => by_start,
        (None | Some(Name::Fact), Some(Name::Speech)) if lists::SPEECH_ALONE.contains(last) => {
            by_start
        }
        (_, Some(_)) => by_end,
        (Some(Name::Hook | Name::Close | Name::Script | Name::Notes), None) => {
            by_start.filter(|&it| it != Name::Script)
        }
        (Some(Name::Direction), None) if words.starts_with(&["b", "roll"]) => by_start,
        (_, None) => by_start.filter(|_| !is_heading),
    }
}

/// Whether a phrase, or each word of it, is one that labels are made of.
pub fn is_listed_phrase(phrase: &str) -> bool {
    let is_known = |word: &str| {
        listed(word).or_else(|| compound(word)).is_some()
            || lists::PLATFORMS.contains(word)
            || lists::MODIFIERS.contains(word)
            || word.starts_with(|c: char| c.is_ascii_digit())
    };
    listed(phrase).is_some()
        || phrase.split(' ').all(is_known)
        || phrase.split(' ').next().is_some_and(|it| {
            listed(it) == Some(Name::Speech)
                || lists::FILMED.contains(it)
                || lists::NUMBERED.contains(it)
        })
}

/// Whether a heading or label is known word for word, up to what only qualifies it.
pub fn is_listed_name(label: &str) -> bool {
    let label = label.trim_start_matches(|c: char| !c.is_alphabetic());
    let head = label[..label.floor_char_boundary(LONGEST)]
        .split(['(', ':', '—', '–', '/', '&', ','])
        .next();
    let head = bare(head.unwrap_or(""));
    let words = head.split(' ').enumerate();
    let named = words.take_while(|(at, word)| *at == 0 || !lists::QUALIFIERS.contains(word));
    is_listed_phrase(&head)
        || is_listed_phrase(&named.map(|(_, word)| word).collect::<Vec<_>>().join(" "))
        || is_own_note(&head)
}

/// Whether a label is "Note", "Note to self", "Editor's note" or the like. "Side note" and "One
/// last note" are said aloud.
pub fn is_own_note(label: &str) -> bool {
    let label = bare(label);
    let words: Vec<&str> = label.split(' ').collect();
    let is_private = |word: &&str| lists::PRIVATE.contains(word);
    match words[..] {
        _ if lists::OWN_NOTE.contains(&label) => true,
        [first, second, _, ..] if lists::QUALIFIERS.contains(second) && words.len() <= 5 => {
            let is_for_self = words[2..].iter().any(is_private);
            lists::OWN_NOTE.contains(first) || lists::REMINDER.contains(first) && is_for_self
        }
        [ref before @ .., last] => lists::OWN_NOTE.contains(last) && before.iter().all(is_private),
        [] => false,
    }
}

fn compound(word: &str) -> Option<Name> {
    if let Some(head) = lists::COMPOUND_HEADS.iter().find(|head| word.ends_with(head)) {
        return listed(head);
    }
    lists::DIRECTION_STEMS
        .iter()
        .any(|stem| word.len() > stem.len() + 4 && word.starts_with(stem))
        .then_some(Name::Direction)
}

fn listed(phrase: &str) -> Option<Name> {
    let names = [
        (lists::SPEECH, Name::Speech),
        (lists::SCRIPT, Name::Script),
        (lists::HOLDER, Name::Holder),
        (lists::SHOWN, Name::Shown),
        (lists::SCREEN, Name::Screen),
        (lists::HEADLINE, Name::Headline),
        (lists::CAPTION, Name::Caption),
        (lists::DESCRIPTION, Name::Caption),
        (lists::DIRECTION, Name::Direction),
        (lists::NOTES, Name::Notes),
        (lists::FACTS, Name::Fact),
        (lists::HOOK, Name::Hook),
        (lists::CLOSE, Name::Close),
        (lists::PART, Name::Part),
    ];
    let phrase = Word::exactly(phrase);
    names.into_iter().find(|&(list, _)| phrase.is(list)).map(|(_, name)| name)
}

/// "Beat", "BEAT 2: hook", "Beat #3", "Beat four"; not "Beat the heat".
fn is_beat(label: &str, name: &str) -> bool {
    let Some((head, rest)) = label.split_at_checked(name.len()) else { return false };
    if !head.chars().flat_map(char::to_lowercase).eq(name.chars().flat_map(char::to_lowercase)) {
        return false;
    }
    let sets_off_title = |rest: &str| {
        !rest.starts_with('-') && !rest.trim_start().starts_with(char::is_alphanumeric)
    };
    let numbered = rest.trim_start_matches([' ', '#', '-', '_']);
    let (number, title) =
        numbered.split_at(numbered.find(|c: char| !c.is_alphanumeric()).unwrap_or(numbered.len()));
    if number.starts_with(|c: char| c.is_ascii_digit()) {
        let is_sentence =
            title.trim_start().starts_with(char::is_lowercase) && title.split(' ').count() > 3;
        return !is_sentence;
    }
    if rest.starts_with(' ') && lists::NUMBERS.contains(&number.to_lowercase()) {
        return sets_off_title(title);
    }
    sets_off_title(rest) && !rest.starts_with([',', '\'', '’'])
}
