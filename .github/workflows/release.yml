# A tag such as v0.1.0 publishes. A manual run only tests and builds.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - if: github.event_name == 'push'
        run: |
          source packaging/action/release.sh
          if [ "$GITHUB_REF_NAME" != "$(release_tag)" ]; then
            echo "::error::Cargo.toml is at $(release_tag). Set its version, and tag again."
            exit 1
          fi

  test:
    uses: ./.github/workflows/test.yml

  build:
    needs: version
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup default 1.95.0
      - run: pip install --requirement packaging/requirements.txt
      - run: python packaging/build.py dist
      - name: The wheel finds the example's faults
        run: |
          pip install --no-index dist/*.whl
          status=0
          skf-audit verify fixtures/example || status=$?
          [ "$status" = 2 ]
      - uses: actions/upload-artifact@v6
        with:
          name: dist-${{ matrix.runner }}
          path: dist

  github:
    if: github.event_name == 'push'
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write # to make the release
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # A release that was drafted on GitHub's own page exists already.
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" --clobber dist/*
          # Last, since the action takes this file to mean that the release is whole.
          source packaging/action/release.sh
          sources_digest > sources.sha256
          gh release upload "$GITHUB_REF_NAME" --clobber sources.sha256

  pypi:
    needs: github
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write # for trusted publishing
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: mkdir wheels && mv dist/*.whl wheels
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
