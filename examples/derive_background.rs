//! Derives the statistics in `src/voice/background`. `docs/voice.md` has the command.

fn main() -> anyhow::Result<()> {
    voicegate::derive_background(&std::env::args().skip(1).collect::<Vec<_>>())
}
