# The sample game: a stone ball, thrown from the left of one screen.
scalesling: 2
launcher: {x: 100, y: 500}
projectile: {r: 24, speed: 1300, density: 10}
shots: 6
bounds: {left: 0, right: 1280}
types:
  troll: {breaks_at: 220}
  ice: {breaks_at: 260}
  wood: {breaks_at: 420}
  airship: {breaks_at: 500}
  stone: {breaks_at: 700}
