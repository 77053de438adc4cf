# CSV with a header. The game hands pixels to Box2D unscaled, so gravity really is 9.8 px/s².
pixels_per_unit: 1
physics: {gravity: 9.8, friction_mix: sqrt, ground_friction: 0.2, resting_gap: 0.015}
mapping:
  format: table
  files: level*.csv
  ground: 640
  type: $type
  x: $x
  y: $y
types:
  box: {w: 40, h: 40, friction: 0.2}
  wall: {w: 40, h: 40, friction: 0.2, static: true}
  pig: {r: 10, friction: 0.2, angular_drag: 1}
