# A tag such as v0.1.0 builds the program, its wheel and the VS Code package for each platform, and
# drafts a release with them. Started by hand, it only builds.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux-arm64, os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: darwin-x64, os: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, os: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
      PROGRAM: ${{ startsWith(matrix.platform, 'win32') && 'voicegate.exe' || 'voicegate' }}
      # musl links statically by default. Windows has to be told.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      CC_aarch64_unknown_linux_musl: musl-gcc
    steps:
      - name: Keep line ends as committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - name: Build the program
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
          cargo +stable build --profile dist --locked --target "$TARGET"
          mkdir stage release
          cp "target/$TARGET/dist/$PROGRAM" LICENSE LICENSE-DICTIONARY README.md stage
          "stage/$PROGRAM" check --exit-zero fixtures/demo.md
      - name: Check that the tag, the program and the extension agree
        if: github.ref_type == 'tag'
        run: |
          test "$("stage/$PROGRAM" --version)" = "voicegate ${GITHUB_REF_NAME#v}"
          test "v$(node -p 'require("./editors/vscode/package.json").version')" = "$GITHUB_REF_NAME"
      - name: Pack the program
        run: |
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "release/voicegate-$PLATFORM.zip" ./stage/*
          else
            tar -czf "release/voicegate-$PLATFORM.tar.gz" -C stage "$PROGRAM" LICENSE LICENSE-DICTIONARY README.md
          fi
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Pack the wheel, and try it
        run: |
          python -m pip install "maturin>=1.16,<2"
          # A static program runs on every Linux, whichever C library it has.
          tags=()
          [[ $RUNNER_OS != Linux ]] || tags=(--compatibility manylinux2014 musllinux_1_1)
          RUSTUP_TOOLCHAIN=stable maturin build --profile dist --target "$TARGET" --out release "${tags[@]}"
          python -m pip install --no-index --find-links release voicegate
          voicegate check --exit-zero fixtures/demo.md
      - name: Pack the extension
        working-directory: editors/vscode
        run: |
          npm ci
          npm run package -- --server "../../stage/$PROGRAM" --target "$PLATFORM" \
            --out "../../release/voicegate-$PLATFORM.vsix"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.platform }}
          path: release

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum voicegate-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes voicegate-* SHA256SUMS
