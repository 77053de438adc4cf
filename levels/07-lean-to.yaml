# Planks rest against the keep, and guard its walls.
name: Lean-To
ground: 600
objects:
  - {id: keep-1, type: stone, x: 760, y: 570, w: 120, h: 60}
  - {id: keep-2, type: stone, x: 760, y: 510, w: 120, h: 60}
  - {id: keep-3, type: stone, x: 760, y: 450, w: 120, h: 60}
  # The planks
  - {id: west-plank, type: wood, x: 657.73, y: 520.01, w: 14, h: 170, angle: 25}
  - {id: east-plank, type: wood, x: 862.27, y: 520.01, w: 14, h: 170, angle: -25}
  # The top
  - {id: turret-left, type: wood, x: 720, y: 385, w: 20, h: 70}
  - {id: turret-right, type: wood, x: 800, y: 385, w: 20, h: 70}
  - {id: warden, type: troll, x: 760, y: 393}
  - {id: turret-top, type: wood, x: 760, y: 342, w: 120, h: 16}
  - {id: roof, type: wood, x: 760, y: 312, vertices: [[-60, 22], [60, 22], [0, -22]]}
  - {id: stray, type: troll, x: 980, y: 573}
stars: [1100, 1650, 2090]
