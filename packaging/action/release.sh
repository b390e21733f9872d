# shellcheck shell=bash
# What identifies a release. The action and the release workflow both source this, in the top of the repository.

sha256() {
  if command -v sha256sum > /dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

release_tag() {
  sed -n 's/^version = "\(.*\)"$/v\1/p' Cargo.toml | head -n 1
}

# Of all that goes into the binary. A tag, a commit and a branch that build the same program have the same digest.
sources_digest() {
  find Cargo.toml Cargo.lock src queries -type f | LC_ALL=C sort | xargs cat | sha256
}
