# Balanced, until a shot lands on one end.
name: Seesaw
ground: 600
objects:
  - {id: pivot, type: stone, x: 740, y: 560, w: 70, h: 80}
  - {id: plank, type: wood, x: 740, y: 512, w: 340, h: 16}
  - {id: west-rider, type: troll, x: 610, y: 477}
  - {id: east-rider, type: troll, x: 870, y: 477}
  - {id: ballast-1, type: ice, x: 720, y: 488, w: 40, h: 32}
  - {id: ballast-2, type: ice, x: 760, y: 488, w: 40, h: 32}
  - {id: ballast-top, type: wood, x: 740, y: 456, w: 40, h: 32}
  # The audience
  - {id: stand-left, type: wood, x: 998, y: 568, w: 20, h: 64}
  - {id: stand-right, type: wood, x: 1082, y: 568, w: 20, h: 64}
  - {id: umpire, type: troll, x: 1040, y: 573}
  - {id: stand-top, type: wood, x: 1040, y: 528, w: 124, h: 16}
  - {id: blimp, type: airship, x: 740, y: 230}
stars: [1600, 2400, 3040]
