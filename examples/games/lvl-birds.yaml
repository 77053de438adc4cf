# Uneven rows with no header: bodies, terrain, shots and settings. Metres, y up, on Box2D.
unit: m
pixels_per_unit: 40
physics: {friction_mix: sqrt, ground_friction: 0.4, resting_gap: 0.015}
mapping:
  format: table
  files: "*.lvl"
  ignore_case: true
  y_axis: up
  ground: 0
  gravity: {where: {0: gravity}, from: 2}
  stars: {where: {0: scoreLimits}, from: 1..}
  shots: {where: {0: "*bird"}, bonus: 200}
  type: $0
  objects:
    - {where: {0: ["*bird", gravity, slingshot, scoreLimits]}, skip: true}
    - {where: {0: ground}, vertices: $1..}
    - {x: $1, y: $2, angle: {from: 3, default: 0}}
types:
  # A block's name is a material and then a shape, and takes its values from both patterns.
  "ice*": {density: 0.8, friction: 0.4, angular_drag: 0.8, points: 50}
  "wood*": {density: 1.2, friction: 0.4, angular_drag: 0.8, points: 50}
  "stone*": {density: 2.6, friction: 0.4, angular_drag: 0.8, points: 50}
  "*square": {w: 1.05, h: 1.05}
  "*rect": {w: 2.3, h: 1.3}
  "*rects": {w: 2, h: 0.55}
  "*rectm": {w: 4.25, h: 0.55}
  "*rectl": {w: 5.075, h: 0.55}
  "*circles": {r: 0.53}
  "*circlem": {r: 1}
  "*triangleleft": {vertices: [[-1, -1], [1, -1], [-1, 1]]}
  "*triangleright": {vertices: [[-1, -1], [1, -1], [1, 1]]}
  normalpig: &pig {r: 1, density: 1, friction: 0.4, angular_drag: 0.8, points: 500}
  ironpig: *pig
  ground: {static: true, friction: 0.3}
