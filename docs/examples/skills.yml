# Copy to .github/workflows/, and replace OWNER and the version.
name: Skills

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/skf-audit@v0.1.0
        with:
          sarif: skf-audit.sarif
      # After a halt or a failed download the log is incomplete, and would close alerts that still hold.
      - id: complete
        if: ${{ !cancelled() }}
        run: jq --exit-status '.runs[0].invocations[0].executionSuccessful' skf-audit.sarif
      - if: ${{ !cancelled() && steps.complete.outcome == 'success' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: skf-audit.sarif
