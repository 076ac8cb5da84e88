//! Checks the set-up and the judge.
