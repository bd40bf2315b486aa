name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "23 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  CARGO_TERM_COLOR: always
  # The workspace's `rust-version`.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
        with:
          workspaces: |
            .
            fuzz
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Let the oracles make their namespaces
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - name: Every check
        if: github.event_name == 'push' || github.event_name == 'pull_request'
        timeout-minutes: 30
        run: .ci/run
      - name: Every check, at depth
        if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
        run: .ci/run --deep
      - name: Lint the side-by-side benchmark, whose peers are slow to build
        if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
        run: cargo clippy --manifest-path xtask/peers/Cargo.toml --all-targets -- --deny=warnings
      - name: Keep what the fuzzer found
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: fuzz-findings
          path: fuzz/artifacts
          if-no-files-found: ignore

  # The oracles need Linux, so this job only builds, lints and tests the published crates. It has not been run yet.
  macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy
      - uses: Swatinem/rust-cache@v2
      - name: Choose the published crates
        run: |
          packages=$(sed -n 's/^name = "\(hallpass.*\)"$/--package=\1/p' crates/*/Cargo.toml | sort -u | xargs)
          echo "PACKAGES=$packages" >> "$GITHUB_ENV"
      - run: cargo build --locked
      - run: cargo clippy --locked $PACKAGES --all-targets -- --deny=warnings
      - run: cargo test --locked --no-fail-fast $PACKAGES
