//! Jobs that put a document before the judge. Their prompts are text files beside them.

pub mod full_run;
pub mod persona;
pub mod pin;
pub mod review;
pub mod rewrite;
