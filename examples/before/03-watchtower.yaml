# Three storeys, lighter as they rise.
name: Watchtower
ground: 600
objects:
  - {id: cellar-left, type: stone, x: 700, y: 556, w: 20, h: 88}
  - {id: cellar-right, type: stone, x: 820, y: 556, w: 20, h: 88}
  - {id: cook, type: troll, x: 760, y: 573}
  - {id: cellar-top, type: stone, x: 760, y: 504, w: 160, h: 16}
  - {id: hall-left, type: wood, x: 710, y: 456, w: 20, h: 80}
  - {id: hall-right, type: wood, x: 810, y: 456, w: 20, h: 80}
  - {id: guard, type: troll, x: 760, y: 475}
  - {id: hall-top, type: wood, x: 760, y: 408, w: 140, h: 16}
  - {id: lookout-left, type: ice, x: 720, y: 370, w: 20, h: 60}
  - {id: lookout-right, type: ice, x: 800, y: 370, w: 20, h: 60}
  - {id: lookout-top, type: wood, x: 760, y: 332, w: 120, h: 16}
  - {id: sentry, type: troll, x: 760, y: 297}
  - {id: crate-1, type: wood, x: 580, y: 580, w: 40, h: 40}
  - {id: crate-2, type: wood, x: 616, y: 580, w: 40, h: 40}
  - {id: crate-top, type: wood, x: 600, y: 540, w: 40, h: 40}
stars: [1900, 2850, 3610]
