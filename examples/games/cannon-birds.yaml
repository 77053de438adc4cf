# Box2D's own terms: metres, y up, radians and half-extents.
unit: m
pixels_per_unit: 100
physics: {gravity: 9.8, friction_mix: sqrt, resting_gap: 0.015}
mapping:
  files: level*.json
  y_axis: up
  angles: radians
  half_extents: true
  ground: null
  shots: {list: birds.list, bonus: 1000}
  list: objects
  type: $body.type
  x: $body.position.0
  y: $body.position.1
  angle: {from: body.angle, default: 0}
  static: {from: body.bodyType, map: {0: true, 2: false}}
  density: $shape.density
  friction: $shape.friction
  objects:
    # The game's code places the ground's record.
    - {where: {body.type: G}, x: 15, y: 0, w: $shape.dimensions.0, h: $shape.dimensions.1}
    - {where: {shape.shapeType: 0}, r: $shape.radius}
    - {where: {shape.shapeType: 2}, w: $shape.dimensions.0, h: $shape.dimensions.1}
types:
  G: {}
  W: {}
  P: {points: 1000}
