# Four piers carry the channel; any one of them matters.
name: Aqueduct
ground: 600
shots: 9
objects:
  - {id: pier-1, type: stone, x: 565, y: 540, w: 32, h: 120}
  - {id: pier-2, type: stone, x: 695, y: 540, w: 32, h: 120}
  - {id: pier-3, type: stone, x: 825, y: 540, w: 32, h: 120}
  - {id: pier-4, type: stone, x: 955, y: 540, w: 32, h: 120}
  - {id: miller, type: troll, x: 630, y: 573}
  - {id: mason, type: troll, x: 890, y: 573}
  - {id: span-1, type: stone, x: 630, y: 470, w: 130, h: 20}
  - {id: span-2, type: stone, x: 760, y: 470, w: 130, h: 20}
  - {id: span-3, type: stone, x: 890, y: 470, w: 130, h: 20}
  - {id: upper-pier-1, type: wood, x: 583, y: 430, w: 20, h: 60}
  - {id: upper-pier-2, type: wood, x: 701, y: 430, w: 20, h: 60}
  - {id: upper-pier-3, type: wood, x: 819, y: 430, w: 20, h: 60}
  - {id: upper-pier-4, type: wood, x: 937, y: 430, w: 20, h: 60}
  - {id: channel-1, type: wood, x: 642, y: 393, w: 118, h: 14}
  - {id: channel-2, type: wood, x: 760, y: 393, w: 118, h: 14}
  - {id: channel-3, type: wood, x: 878, y: 393, w: 118, h: 14}
  - {id: stream, type: water, x: 760, y: 378, w: 354, h: 16}
  - {id: surveyor, type: airship, x: 1060, y: 220}
stars: [2000, 3000, 3800]
