# Two JSON lists, in pixels, on Matter.js.
physics: {gravity: 1000, friction_mix: min}
mapping:
  files: level*.json
  ground: 600
  name: $id
  stars: $goals.scoreStars
  type: $mat
  x: $x
  y: $y
  objects:
    - {list: blocks, w: $w, h: $h}
    - {list: targets, r: $r}
types:
  wood: {density: 0.002, friction: 0.4}
  stone: {density: 0.004, friction: 0.5}
  target: {density: 0.0025, friction: 0.4, points: 1000}
