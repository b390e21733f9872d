name: skf-audit
description: Prove or refute what agent skills say about their libraries, and annotate the pull request.
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: "`verify`, `test` or `drift`. Leave it empty to only put skf-audit on PATH."
    default: verify
  skills:
    description: The skills or Markdown files to audit, one a line. The default is the project's skills.
    default: ""
  args:
    description: More arguments, split at spaces. The command runs once for each format, so leave out those that write.
    default: --fetch
  working-directory:
    description: The project's folder. Its skf-audit.toml is trusted.
    default: .
  sarif:
    description: Also write a SARIF log to this file, from the project's folder.
    default: ""

outputs:
  status:
    description: The exit status. 0 pass, 1 could not run, 2 fail, 3 inconclusive, 4 pass on another commit.
    value: ${{ steps.audit.outputs.status }}

runs:
  using: composite
  steps:
    # The action's ref may be a branch, so the cache is keyed by what it holds.
    - id: sources
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.toml Cargo.lock src queries -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/skf-audit/bin" >> "$GITHUB_PATH"

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/skf-audit
        key: skf-audit-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.digest }}

    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path . --root "$RUNNER_TEMP/skf-audit"

    # Saved now, since a job whose audit fails would not save it at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/skf-audit
        key: ${{ steps.cache.outputs.cache-primary-key }}

    # Inputs go through the environment, where the shell never takes them for code.
    - id: audit
      if: inputs.command != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ inputs.command }}
        SKILLS: ${{ inputs.skills }}
        ARGS: ${{ inputs.args }}
        SARIF: ${{ inputs.sarif }}
      run: |
        read -ra args <<< "${ARGS//$'\n'/ }"
        skills=()
        while IFS= read -r skill; do [ -z "$skill" ] || skills+=("$skill"); done <<< "$SKILLS"
        audit() { skf-audit "$COMMAND" "${args[@]}" "$@" -- "${skills[@]}"; }

        status=0
        audit --format github || status=$?
        audit --format markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
        [ -z "$SARIF" ] || audit --format sarif --output "$SARIF" || true
        echo "status=$status" >> "$GITHUB_OUTPUT"
        exit "$status"
