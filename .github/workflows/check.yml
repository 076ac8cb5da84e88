# The Rust checks. `.ci/run` has them and the rest, which need Debian and both editors.
name: Check

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

jobs:
  rust:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt --no-self-update
      - run: bash .ci/run rust
        env:
          RUSTUP_TOOLCHAIN: "1.95"
