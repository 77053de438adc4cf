# Each step is higher and better defended.
name: Terraces
ground: 600
objects:
  - {id: step-1, type: platform, x: 560, y: 580, w: 180, h: 40}
  - {id: step-2, type: platform, x: 740, y: 550, w: 180, h: 100}
  - {id: step-3, type: platform, x: 940, y: 510, w: 220, h: 180}
  - {id: slope, type: platform, x: 420, y: 581, w: 110, h: 12, angle: -15}
  - {id: crate-1, type: wood, x: 510, y: 540, w: 40, h: 40}
  - {id: crate-2, type: wood, x: 550, y: 540, w: 40, h: 40}
  - {id: picker, type: troll, x: 610, y: 533}
  - {id: press-left, type: ice, x: 695, y: 465, w: 20, h: 70}
  - {id: press-right, type: ice, x: 785, y: 465, w: 20, h: 70}
  - {id: vintner, type: troll, x: 740, y: 473}
  - {id: press-top, type: wood, x: 740, y: 422, w: 130, h: 16}
  - {id: cask-1, type: wood, x: 720, y: 399, w: 40, h: 30}
  - {id: cask-2, type: wood, x: 760, y: 399, w: 40, h: 30}
  - {id: villa-left, type: stone, x: 880, y: 380, w: 20, h: 80}
  - {id: villa-right, type: stone, x: 1000, y: 380, w: 20, h: 80}
  - {id: owner, type: troll, x: 940, y: 393}
  - {id: villa-top, type: stone, x: 940, y: 332, w: 160, h: 16}
  - {id: attic-left, type: wood, x: 900, y: 304, w: 20, h: 40}
  - {id: attic-right, type: wood, x: 980, y: 304, w: 20, h: 40}
  - {id: attic-top, type: wood, x: 940, y: 276, w: 120, h: 16}
  - {id: villa-roof, type: wood, x: 940, y: 246, vertices: [[-60, 22], [60, 22], [0, -22]]}
stars: [1550, 2325, 2945]
