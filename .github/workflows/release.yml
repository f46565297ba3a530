name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    # The archive needs the glibc that it was built with, or a later one.
    container: debian:12
    timeout-minutes: 60
    steps:
      # The make targets install the rest.
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - run: make release
      - uses: actions/upload-artifact@v4
        with: {name: release, path: build/dist, if-no-files-found: error}

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: {name: release}
      # action.yml finds the archive by its version, so the tag must be that version.
      - run: test -f "tcid_exporter-${GITHUB_REF_NAME#v}.linux-amd64.tar.gz" && sha256sum --check sha256sums.txt
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "CHANGELOG.md says what is new." ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
