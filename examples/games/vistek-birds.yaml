# Tuples of [type, [x, y], rotated], in pixels at 10 to the metre, on Box2D.
pixels_per_unit: 1
physics: {friction_mix: sqrt, ground_friction: 0.5, resting_gap: 0.15}
mapping:
  files: adventure_level_*.json
  ground: 620
  gravity: {from: gravity, times: 10}
  shots: {list: birds, bonus: 5000}
  list: entities
  type: $0
  x: $1.0
  y: $1.1
  objects:
    - {where: {0: [1, 3, 5]}, angle: {from: 2, map: {true: 90, false: 0}}}
    - {}  # The other types ignore the flag.
types:
  0: {w: 40, h: 40, density: 0.7, friction: 0.5, points: 1000}
  1: {w: 120, h: 40, density: 0.7, friction: 0.5, points: 3000}
  2: {w: 40, h: 40, density: 1, friction: 1, points: 3000}
  3: {w: 120, h: 40, density: 0.7, friction: 0.5, points: 9000}
  4: {w: 40, h: 40, density: 0.6, friction: 0.1, points: 500}
  5: {w: 120, h: 40, density: 0.6, friction: 0.1, points: 1500}
  6: {r: 20, density: 0.7, friction: 0.5, points: 5000}
  7: {r: 20, density: 0.9, friction: 0.3, points: 7000}
