//! The status of the scripts in some files.

use super::Resolver;
use super::inputs::{self, Input};
use crate::operations::check::FilesReport;
use crate::operations::status::{self, Pool, Surveyed};

pub fn status(inputs: &[Input], resolver: &Resolver) -> Pool {
    status::status(survey(inputs, resolver, false))
}

pub fn status_with_page(inputs: &[Input], resolver: &Resolver) -> (Pool, String) {
    status::status_with_page(survey(inputs, resolver, true))
}

fn survey(inputs: &[Input], resolver: &Resolver, for_page: bool) -> FilesReport<Surveyed> {
    inputs::each(inputs, |input| {
        let (_, analysis) = input.open(resolver)?;
        let file = analysis.path().and_then(|path| dunce::canonicalize(path).ok());
        Ok(Surveyed::of(input.name(), file, &analysis, for_page))
    })
}
