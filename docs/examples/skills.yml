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
      - id: audit
        uses: OWNER/skf-audit@v0.1.0
        with:
          sarif: skf-audit.sarif
      # After a halt the log is incomplete, and would close alerts that still hold.
      - if: ${{ !cancelled() && steps.audit.outputs.status != '' && steps.audit.outputs.status != '1' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: skf-audit.sarif
