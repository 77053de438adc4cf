# Tiled maps with a layer for each type, at 13 pixels to the metre, on Box2D. The pigs live in code.
physics: {gravity: 130, friction_mix: sqrt, resting_gap: 0.195}
mapping:
  format: tiled
  files: "*.tmx"
  ground: null
  angle: 0  # The game never reads the rotation,
  objects:
    - {where: {shape: tile}, skip: true}  # and makes no body for a tile object.
types:
  "stone_*": {density: 3, friction: 0.5}
  "glass_*": {density: 1.2, friction: 0.5}
  "wooden_*": {density: 2, friction: 0.5}
  wooden_vertical: {density: 1.8}
  wooden_horizontal: {density: 1.8}
  base: {density: 10, friction: 0.5}
  soil: {density: 10, friction: 0.5}
  ground: {static: true, friction: 0.2}
