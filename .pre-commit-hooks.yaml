# The first three use the voicegate that is installed. Each runs once, as voicegate uses all cores.
- id: voicegate-system
  name: voicegate check
  description: Runs every check that needs no model.
  entry: voicegate check --force-exclude
  language: system
  types: [markdown]
  require_serial: true

- id: voicegate-fix-system
  name: voicegate fix
  description: Applies the fixes that cannot change meaning or grammar.
  entry: voicegate fix --force-exclude
  language: system
  types: [markdown]
  require_serial: true

- id: voicegate-warn
  name: voicegate check (warns only)
  description: Lists what is found, and lets the commit through.
  entry: voicegate check --force-exclude --exit-zero --format concise
  language: system
  types: [markdown]
  require_serial: true
  # pre-commit hides the output of a hook that passes.
  verbose: true

# These two build voicegate, with the cargo that is there and the newest dependencies that fit.
- id: voicegate
  name: voicegate check
  description: Builds voicegate, and runs every check that needs no model.
  entry: voicegate check --force-exclude
  language: rust
  types: [markdown]
  require_serial: true

- id: voicegate-fix
  name: voicegate fix
  description: Builds voicegate, and applies the fixes that cannot change meaning or grammar.
  entry: voicegate fix --force-exclude
  language: rust
  types: [markdown]
  require_serial: true
