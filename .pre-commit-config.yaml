# The hooks of .pre-commit-hooks.yaml, run from the working tree so that they test the code being committed.
repos:
  - repo: local
    hooks:
      - id: scalesling-fix
        name: scalesling fix
        entry: ./run scalesling fix --only-levels
        language: system
        files: \.yaml$
        require_serial: true
      - id: scalesling-check
        name: scalesling check
        entry: ./run scalesling check --only-levels --strict
        language: system
        files: \.yaml$
        require_serial: true
