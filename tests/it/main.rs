//! Tests that drive the built binary. One test program, because each costs a link.

mod mock_judge;
