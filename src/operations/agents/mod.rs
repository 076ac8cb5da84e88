//! What a drafting agent asks for.
