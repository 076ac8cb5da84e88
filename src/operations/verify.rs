//! Holds a version of a draft against an earlier one.
