//! What a job cost.

use std::fmt;
use std::ops::AddAssign;

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Usage {
    pub calls: u64,
    /// Answers that came from the cache instead of a call.
    pub cached: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.calls += other.calls;
        self.cached += other.cached;
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { calls, cached, input_tokens, output_tokens } = *self;
        write!(formatter, "{calls} call{}", if calls == 1 { "" } else { "s" })?;
        if cached > 0 {
            write!(formatter, ", {cached} from the cache")?;
        }
        if input_tokens > 0 || output_tokens > 0 {
            write!(formatter, ", {input_tokens} tokens in, {output_tokens} out")?;
        }
        Ok(())
    }
}
