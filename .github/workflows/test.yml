name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    # Its image has Chrome and Firefox, which the tests find on PATH.
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      matrix:
        include:
          - { node: 24, stages: '' }
          - { node: 20, stages: api }
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: Install the Rust that pkg.json names
        run: |
          rust=$(jq -r .toolchain.rust pkg.json)
          target=$(jq -r .toolchain.target pkg.json)
          rustup toolchain install "$rust" --profile minimal --component clippy,rustfmt --target "$target"
          rustup default "$rust"
      - name: Install WebKit
        if: matrix.stages == ''
        run: sudo apt-get update && sudo apt-get install -y webkit2gtk-driver xvfb
      - run: npm test -- ${{ matrix.stages }}
