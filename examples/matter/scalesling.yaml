levels: [src/levels.js]
engine: matter
physics: {friction_mix: min}
mapping:
  format: javascript
  level: LEVELS.*
  name: $title
  ground: $FLOOR
  list: pieces
  type: $kind
  x: $x
  y: $y
  objects:
    - {where: {r: "*"}, r: $r}
    - {w: $w, h: $h}
types:
  timber: {density: 1, friction: 0.6, points: 100}
  granite: {density: 3, friction: 0.8, points: 200}
  ledge: {static: true, friction: 1}
  goblin: {density: 1, friction: 0.6, points: 500, target: true}
