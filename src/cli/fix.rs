use std::path::Path;

use anyhow::Result;

use super::output::{self, report};
use super::{Exit, Files, Format};
use crate::analysis::Analysis;
use crate::formats::is_word;
use crate::operations::check::FileError;
use crate::operations::fix::{FixedFile, fix_file};
use crate::operations::paragraphs::Paragraphs;
use crate::project::file::WORD_IS_NEVER_WRITTEN;
use crate::project::inputs::{self, Input};
use crate::project::{Overrides, Resolver};
use crate::rules::Tier;
use crate::text::{count, diff, line_span};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// Show the changes without making them
    #[arg(long)]
    diff: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// How many tells to fix; each tier includes those before it
    #[arg(long, value_parser = super::tier_parser())]
    tier: Option<Tier>,
}

pub fn run(args: &Args, overrides: Overrides) -> Result<Exit> {
    let resolver = Resolver::new(Overrides { tier: args.tier, ..overrides });
    let found = args.files.collect(&resolver).into_iter();
    let found: Vec<Input> = found.map(|input| unless_word_in_folder(input, args)).collect();
    let mut fixed = inputs::each(&found, |input| fix(input, args, &resolver));
    let (unwritten, written): (Vec<&FixedFile>, Vec<&FixedFile>) =
        fixed.files.iter().partition(|file| !args.diff && is_word(Path::new(&file.path)));
    fixed.errors.extend(unwritten.iter().map(|file| refusal(file)));
    if args.format == Format::Json {
        output::print_json(&fixed)?;
    } else {
        for file in &fixed.files {
            match &file.text {
                Some(text) if !args.diff => output::print_encoded(text, &file.encoded)?,
                _ => output::print(&output::colored_diff(&file.diff))?,
            }
        }
        fixed.not_read.sentence().iter().for_each(|it| output::print_note(it));
        if unwritten.is_empty() || !written.is_empty() {
            output::print_note(&summary(&written, args.diff));
        }
    }
    report::print_errors(&fixed.errors);
    Ok(if !fixed.errors.is_empty() {
        Exit::Unable
    } else if fixed.files.iter().any(|file| file.has_error[usize::from(!args.diff)]) {
        Exit::Failed
    } else {
        Exit::Passed
    })
}

fn unless_word_in_folder(input: Input, args: &Args) -> Input {
    match input {
        Input::File(path) if is_word(&path) && !args.files.paths.contains(&path) => {
            let name = path.display();
            output::print_note(&format!(
                "Passed over {name}: {WORD_IS_NEVER_WRITTEN}. Name it to see its fixes."
            ));
            Input::PassedOver(path)
        }
        input => input,
    }
}

fn refusal(file: &FixedFile) -> FileError {
    let advice = match file.fixes {
        0 => "It has no safe fix either".to_owned(),
        fixes => format!("Make the changes for {} in Word", count(fixes, "finding")),
    };
    let message = format!("cannot fix {}: {WORD_IS_NEVER_WRITTEN}. {advice}", file.path);
    FileError { path: file.path.clone(), message }
}

fn fix(input: &Input, args: &Args, resolver: &Resolver) -> Result<FixedFile> {
    let (file, analysis) = input.read(resolver)?;
    let is_only_shown = args.diff || is_word(&file.path);
    let (mut fixed, text) =
        fix_file(input.name(), &analysis, is_only_shown || args.format == Format::Json);
    if is_word(&file.path) && args.format == Format::Text {
        fixed.diff = by_paragraph(&fixed.path, &analysis, &text);
    }
    if matches!(input, Input::Stdin) {
        if !args.diff {
            fixed.encoded = file.encoded(&text)?;
        }
        fixed.text = Some(text);
    } else if fixed.fixes > 0 && !is_only_shown {
        file.replace(&text)?;
    }
    Ok(fixed)
}

/// The changes as a writer can find them in Word.
fn by_paragraph(name: &str, before: &Analysis, after: &str) -> String {
    let (old, paragraphs) = (&before.document.text, Paragraphs::of(before));
    let signed = |sign: char, text: &str| -> String {
        text.lines().filter(|it| !it.is_empty()).map(|line| format!("{sign} {line}\n")).collect()
    };
    let mut shown = String::new();
    for edit in diff::changed_lines(old, after) {
        shown.extend(paragraphs.at(edit.span.start).map(|it| format!("{name}, {it}\n")));
        let (start, end) =
            (line_span(old, edit.span.start).start, line_span(old, edit.span.end).end);
        let new = [&old[start..edit.span.start], &edit.text, &old[edit.span.end..end]].concat();
        shown.extend([signed('-', &old[start..end]), signed('+', &new), "\n".to_owned()]);
    }
    shown
}

fn summary(files: &[&FixedFile], is_preview: bool) -> String {
    let fixed = count(files.iter().map(|file| file.fixes).sum(), "finding");
    let changed = count(files.iter().filter(|file| file.fixes > 0).count(), "file");
    let verb = if is_preview { "Would fix" } else { "Fixed" };
    match files.iter().map(|file| file.remaining).sum() {
        0 => format!("{verb} {fixed} in {changed}."),
        left => format!(
            "{verb} {fixed} in {changed}. Left for you to decide: {left} (see `voicegate check`)."
        ),
    }
}
