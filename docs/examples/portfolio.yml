# A large portfolio, ten skills to a job. Copy to .github/workflows/, and replace OWNER and the version.
name: Portfolio

on:
  pull_request:

permissions:
  contents: read

jobs:
  list:
    runs-on: ubuntu-latest
    outputs:
      batches: ${{ steps.list.outputs.batches }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/skf-audit@v0.1.0
        with:
          command: ""
      - id: list
        shell: bash
        run: |
          batches=$(skf-audit list --format json | jq -c '[.skills[].path] | [range(0; length; 10) as $at | .[$at:$at + 10] | join("\n")]')
          echo "batches=$batches" >> "$GITHUB_OUTPUT"

  test:
    needs: list
    name: test (${{ strategy.job-index }})
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        skills: ${{ fromJSON(needs.list.outputs.batches) }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/skf-audit@v0.1.0
        with:
          command: test
          skills: ${{ matrix.skills }}
