#!/usr/bin/env bash
# Puts the release that was built from the action's own sources on PATH. If there is none, the output `found` is false.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"
# shellcheck source=packaging/action/release.sh
source packaging/action/release.sh

tag=$(release_tag)
digest=$(sources_digest)
echo "digest=$digest" >> "$GITHUB_OUTPUT"
echo "$RUNNER_TEMP/skf-audit/bin" >> "$GITHUB_PATH"

build_instead() {
  echo "skf-audit is built from source, which takes minutes: $1."
  echo "found=false" >> "$GITHUB_OUTPUT"
  exit 0
}

fail() {
  echo "::error title=skf-audit::$1"
  exit 1
}

# Returns 1 if the release has no such file. Any other trouble is no proof of that, and ends the job.
download() {
  local address="$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$tag/$1" status
  status=$(curl --silent --show-error --location --retry 3 --max-time 300 --output "$1" --write-out '%{http_code}' \
    "$address") || fail "$address could not be downloaded. Run the job again."
  case "$status" in
    200) ;;
    404) return 1 ;;
    *) fail "$address answered with status $status. Run the job again." ;;
  esac
}

case "$RUNNER_ARCH" in
  X64) processor=x86_64 ;;
  ARM64) processor=aarch64 ;;
  *) build_instead "no release is made for $RUNNER_ARCH" ;;
esac
case "$RUNNER_OS" in
  Linux) name="skf-audit-$processor-unknown-linux-gnu" archive="$name.tar.gz" binary=skf-audit ;;
  macOS) name="skf-audit-$processor-apple-darwin" archive="$name.tar.gz" binary=skf-audit ;;
  Windows) name="skf-audit-$processor-pc-windows-msvc" archive="$name.zip" binary=skf-audit.exe ;;
  *) build_instead "no release is made for $RUNNER_OS" ;;
esac
[ -n "$ACTION_REPOSITORY" ] || build_instead "the action is a local folder"
command -v curl > /dev/null || build_instead "the runner has no curl"

cd "$RUNNER_TEMP"
cd "$(mktemp -d skf-audit-download.XXXXXX)"
download sources.sha256 || build_instead "$ACTION_REPOSITORY has no release $tag"
[ "$(< sources.sha256)" = "$digest" ] || build_instead "this ref differs from the release $tag"
download "$archive" || build_instead "the release $tag has no $archive"
download "$archive.sha256" || fail "The release $tag has no checksum for $archive, so it was not installed."
[ "$(cut -d ' ' -f 1 "$archive.sha256")" = "$(sha256 < "$archive")" ] ||
  fail "$archive of the release $tag does not have its checksum, so it was not installed."

if [ "$RUNNER_OS" = Windows ]; then unzip -q "$archive"; else tar -xzf "$archive" --no-same-owner; fi
"$name/$binary" --version || build_instead "the release's binary does not start on this runner"
mkdir -p ../skf-audit/bin
mv -f "$name/$binary" ../skf-audit/bin/
echo "found=true" >> "$GITHUB_OUTPUT"
