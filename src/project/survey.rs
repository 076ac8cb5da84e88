//! The status of the scripts, and on request the posts, in some files.

use super::Resolver;
use super::inputs::{self, Input};
use crate::operations::check::FilesReport;
use crate::operations::status::{self, Pool, Surveyed, Wanted};

pub fn status(inputs: &[Input], resolver: &Resolver, posts: bool) -> Pool {
    status::status(survey(inputs, resolver, Wanted { posts, page: false }), posts)
}

pub fn status_with_page(inputs: &[Input], resolver: &Resolver, posts: bool) -> (Pool, String) {
    status::status_with_page(survey(inputs, resolver, Wanted { posts, page: true }), posts)
}

fn survey(inputs: &[Input], resolver: &Resolver, wanted: Wanted) -> FilesReport<Surveyed> {
    inputs::each(inputs, |input| {
        let (_, analysis) = input.open(resolver)?;
        let file = analysis.path().and_then(|path| dunce::canonicalize(path).ok());
        let posts = wanted.posts && !analysis.path().is_some_and(inputs::is_housekeeping);
        Ok(Surveyed::of(input.name(), file, &analysis, Wanted { posts, ..wanted }))
    })
}
