name: Toolchain
description: Provides micromamba, and keeps between runs what set-up installs with it.

runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - uses: actions/cache@v4
      with:
        path: ~/.cache/shardshift
        key: toolchain-${{ runner.os }}-${{ hashFiles('cpp/toolchain/environment.yml') }}
