#!/usr/bin/env bash
# Audits once, for the annotations, the job summary and the SARIF log.
# No `set -u`: the bash of macOS takes an empty array for an unset one.
set -eo pipefail

read -ra options <<< "${ARGS//$'\n'/ }"
names=()
while IFS= read -r skill; do [ -z "$skill" ] || names+=("$skill"); done <<< "$SKILLS"

summary=$(mktemp "$RUNNER_TEMP/skf-audit-summary.XXXXXX")
formats=(--format github --also "markdown=$summary")
[ -z "$SARIF" ] || formats+=(--also "sarif=$SARIF")

status=0
skf-audit "$COMMAND" "${options[@]}" "${formats[@]}" -- "${names[@]}" || status=$?
cat "$summary" >> "$GITHUB_STEP_SUMMARY"
echo "status=$status" >> "$GITHUB_OUTPUT"
exit "$status"
