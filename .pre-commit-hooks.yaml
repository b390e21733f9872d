# A skill's claims span several files, so each hook audits the project and takes no file names.
- id: skf-audit-verify
  name: skf-audit verify
  description: Check each skill's examples, signatures and citations against its library.
  language: rust
  entry: skf-audit verify
  # A skill with a pin is read there. Any other is read at the releases in the lock, or else at those that it names.
  args: [--pinned, --fetch-packages]
  pass_filenames: false
  files: &audited (?i)(^|/)([^/]+\.(md[cx]?|markdown)|\.cursorrules|llms\.txt|(references|scripts|assets)/.+|metadata\.json|provenance-map\.json|skill-brief\.yaml|skf-audit[^/]*\.(toml|json|lock))$

- id: skf-audit-test
  name: skf-audit test
  description: Verify each skill, then apply the hard gate and the completeness score.
  language: rust
  entry: skf-audit test
  args: [--pinned]
  pass_filenames: false
  files: *audited
