# XML in which the element's name is the type. Metres, y up, on Box2D.
unit: m
pixels_per_unit: 100
physics: {gravity: 9.8, friction_mix: sqrt, ground_friction: 0.2, resting_gap: 0.015}
mapping:
  format: xml
  y_axis: up
  ground: 0.2
  list: items.*
  x: $x
  y: $y
  angle: {from: angle, default: 0}
  static: {from: type, map: {static: true}, default: false}
  density: {from: density, default: 1}
  friction: {from: friction, default: 0.5}
  objects:
    - {where: {"@name": [background, slingshot, goalposts]}, skip: true}
    - {where: {"@name": block}, w: $width, h: $height}
    - {where: {"@name": poly}, vertices: $v}
    - {where: {"@name": foe}, r: $radius, sides: 8, angle: 0, density: 1, friction: 0.2}
types:
  block: {}
  poly: {}
  foe: {points: 100}
