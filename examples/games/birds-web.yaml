# Three anchors in one file, with masses and points in the records.
physics: {gravity: 353}
mapping:
  files: desc.json
  ground: 500
  shots: {count: $nbBall, bonus: 5}
  x: $x
  y: $y
  objects:
    - {list: target, r: $radius, points: $score}
    - {list: wall, where: {type: rectangle}, type: $type, anchor: top-left, w: $width, h: $height, mass: $mass}
    - {list: wall, where: {type: triangle}, type: $type, anchor: bottom-left, shape: triangle, w: $base, h: $hauteur, mass: $mass}
types:
  target: {mass: 100}
  rectangle: {}
  triangle: {}
