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
    description: More arguments, split at spaces.
    default: --fetch
  working-directory:
    description: The project's folder. Its skf-audit.toml is trusted, unless a SKILL.md lies beside it.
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
    - id: release
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/download.sh"

    # A ref without a release may be a branch, so its build is cached by what it holds.
    - id: cache
      if: steps.release.outputs.found != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/skf-audit
        key: skf-audit-${{ runner.os }}-${{ runner.arch }}-${{ steps.release.outputs.digest }}

    - id: build
      if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --force --path . --root "$RUNNER_TEMP/skf-audit"

    # Saved now, since a job whose audit fails would not save it at its end.
    - if: steps.build.outcome == 'success'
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
      run: bash "$GITHUB_ACTION_PATH/packaging/action/audit.sh"
