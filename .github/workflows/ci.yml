name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The install tests clone the checkout.
          fetch-depth: 0
      - uses: ./.github/actions/toolchain
      - run: .ci/run
