//! What the judge is told beside the script: the brand, the canon and the writer's reflection.

use std::sync::Arc;

use crate::analysis::reflection::Reflection;
use crate::analysis::{Analysis, Setup};
use crate::judge::{NotJudged, fenced};

#[derive(Clone, Debug, Default)]
pub struct Background {
    /// The brand and canon as part of a prompt. With neither, it is empty.
    pub brand: String,
    pub reflection: Option<Arc<Reflection>>,
    /// Each file of the canon, then the reflection.
    pub notes: Vec<Notes>,
}

/// A file that a script's facts are held to.
#[derive(Clone, Debug)]
pub struct Notes {
    /// `canon` or `reflection`
    pub tag: &'static str,
    pub name: String,
    pub text: String,
}

impl Background {
    /// A reflection that cannot be read is left out, and the run reports it.
    pub fn of(script: &Analysis) -> Result<Background, NotJudged> {
        let reflection = script.reflection().ok().flatten();
        let mut background = Background { reflection, ..Background::of_brand(&script.setup)? };
        let thought = script.thought();
        let notes = thought.map(|it| Notes {
            tag: "reflection",
            name: it.name(),
            text: it.thought.clone(),
        });
        background.notes.extend(notes);
        Ok(background)
    }

    /// Canon that cannot be read is an error, as a pass without it would not be the pass that the
    /// writer asked for.
    pub fn of_brand(setup: &Setup) -> Result<Background, NotJudged> {
        let brand = &setup.settings.brand;
        let mut facts = Vec::new();
        if brand.creator != "the writer" {
            facts.push(format!("The writer is {}.", brand.creator));
        }
        if !brand.ventures.is_empty() {
            facts.push(format!("The writer's own ventures: {}.", brand.ventures.join("; ")));
        }
        let mut notes: String = facts.iter().map(|fact| fenced("brand", fact)).collect();
        let canon = setup.canon.whole().map_err(|error| NotJudged(error.to_string()))?;
        let canon: Vec<Notes> = canon
            .map(|it| Notes { tag: "canon", name: it.name(), text: it.text.clone() })
            .collect();
        notes.extend(canon.iter().map(|it| fenced(it.tag, &it.text)));
        if !notes.is_empty() {
            notes = format!("{}{notes}\n", include_str!("prompts/canon.txt"));
        }
        Ok(Background { brand: notes, reflection: None, notes: canon })
    }

    /// The reflection's text, unless there is none or the writer has yet to fill it in.
    pub fn thought(&self) -> Option<&str> {
        self.reflection.as_ref().map(|it| it.thought.as_str()).filter(|it| !it.is_empty())
    }
}
