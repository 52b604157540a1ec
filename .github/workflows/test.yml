name: test

on: [push, pull_request]

jobs:
  test:
    runs-on: ubuntu-latest
    container: rust:1-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - run: scripts/test
