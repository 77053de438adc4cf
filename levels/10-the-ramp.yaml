# Knock out the chock and the crates do the work.
name: The Ramp
ground: 600
objects:
  - {id: ramp, type: platform, x: 600, y: 440, w: 340, h: 20, angle: 15}
  - {id: chock, type: stone, x: 713.5, y: 441.42, w: 50, h: 36, angle: 15}
  - {id: crate, type: wood, x: 667.72, y: 422.95, w: 48, h: 48, angle: 15}
  - {id: ice-crate, type: ice, x: 624.19, y: 415.42, w: 40, h: 40, angle: 15}
  - {id: rider, type: troll, x: 580.6, y: 396.5}
  # In the way
  - {id: shed-left, type: wood, x: 850, y: 562, w: 20, h: 76}
  - {id: shed-right, type: wood, x: 950, y: 562, w: 20, h: 76}
  - {id: sleeper, type: troll, x: 900, y: 573}
  - {id: shed-top, type: wood, x: 900, y: 516, w: 140, h: 16}
  - {id: sack-1, type: ice, x: 878, y: 494, w: 44, h: 28}
  - {id: sack-2, type: ice, x: 922, y: 494, w: 44, h: 28}
  - {id: shed-roof, type: wood, x: 900, y: 462, vertices: [[-44, 18], [44, 18], [0, -18]]}
stars: [925, 1387, 1757]
