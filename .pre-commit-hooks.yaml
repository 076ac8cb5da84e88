- id: voicegate
  name: voicegate check
  description: Runs every check that needs no model.
  entry: voicegate check
  language: rust
  types: [markdown]
  # voicegate uses all cores by itself.
  require_serial: true

- id: voicegate-fix
  name: voicegate fix
  description: Applies the fixes that cannot change meaning or grammar.
  entry: voicegate fix
  language: rust
  types: [markdown]
  require_serial: true
