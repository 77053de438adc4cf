- id: scalesling-check
  name: scalesling check
  description: Stop a level that overlaps, falls or has wrong stars.
  entry: scalesling check --only-levels
  language: python
  # --only-levels narrows these to the levels, and rechecks them all when scalesling.yaml is among them.
  files: (?i)\.(ya?ml|json|xml|tmx|tmj|tsx|tsj|tx|tj|csv|tsv|txt|lvl|[cm]?[jt]s|jsx|tscn|tres|godot|cfg|gd|cs|unity|prefab|asset|meta|physicsMaterial2D)$
  require_serial: true
- id: scalesling-fix
  name: scalesling fix
  description: Repair overlaps, missing posts and stars, and stop what cannot be repaired.
  entry: scalesling fix --only-levels
  language: python
  files: (?i)\.(ya?ml|json|xml|tmx|tmj|tsx|tsj|tx|tj|csv|tsv|txt|lvl|[cm]?[jt]s|jsx|tscn|tres|godot|cfg|gd|cs|unity|prefab|asset|meta|physicsMaterial2D)$
  require_serial: true
