name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    strategy:
      fail-fast: false
      matrix:
        # Results must be the same on both kinds of CPU.
        include:
          - os: ubuntu-24.04
          # This image has no browser, and Ubuntu packages Chromium only as a snap.
          - os: ubuntu-24.04-arm
            skip_browser: "1"
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          # The API is compared with the last release.
          fetch-depth: 0
      # Each release of clippy has new warnings, so the version is raised on purpose.
      - run: rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy && rustup default 1.95
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: bash .ci/run
        env:
          SKIP_BROWSER: ${{ matrix.skip_browser }}
      - run: bash .ci/release
        if: github.event_name == 'push' && !matrix.skip_browser

  oldest-rust:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.93 --profile minimal
      # These use every other crate that declares 1.93.
      - run: cargo +1.93 check --locked $(printf -- '--package gasmap-%s ' atlas baselines describe metrics plots preprocess staging)
