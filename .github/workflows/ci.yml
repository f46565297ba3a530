name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  make:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        target: [test, check, check-newest-libraries, check-newest-servers]
    steps:
      # The make targets install the rest.
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git make
      - uses: actions/checkout@v4
      # The checkout belongs to the runner's user, and the container runs as root.
      - run: git config --global --add safe.directory '*'
      - if: matrix.target != 'test'
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: make --jobs=2 --output-sync=target ${{ matrix.target }}
      - if: matrix.target == 'check'
        uses: actions/upload-artifact@v4
        with:
          name: debian-package
          path: build/package/*.deb
          if-no-files-found: error

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: docker build --file deploy/Dockerfile --tag tcid-exporter .
      - run: docker run --rm tcid-exporter --version
