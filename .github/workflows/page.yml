# Builds the page and publishes it with GitHub Pages, which has to be set to "GitHub Actions".
name: Page

on:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install 1.95 --profile minimal --target wasm32-unknown-unknown --no-self-update
      - run: npm ci && npm run build
        working-directory: editors/web
        env:
          RUSTUP_TOOLCHAIN: "1.95"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: editors/web/dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
