//! What a drafting agent asks for: guidance first, a word after each edit, and to be the judge.

mod chat;
mod guidance;
pub mod hook;
mod rounds;

pub use self::chat::{ChatStep, audit_by_chat};
pub use self::guidance::{Guidance, guidance};
pub use self::rounds::{GivenAnswer, Rounds, Step};
