//! Tests that drive the built binary. One test program, because each costs a link.

mod cli;
mod mock_judge;
mod support;
