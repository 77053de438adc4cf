# The stone is all that keeps the ledge up.
name: Counterweight
ground: 600
objects:
  - {id: pillar-1, type: stone, x: 700, y: 565, w: 110, h: 70}
  - {id: pillar-2, type: stone, x: 700, y: 495, w: 90, h: 70}
  - {id: pillar-3, type: stone, x: 700, y: 425, w: 90, h: 70}
  - {id: ledge, type: wood, x: 750, y: 381, w: 250, h: 18}
  - {id: weight, type: stone, x: 665, y: 342, w: 70, h: 60}
  - {id: daredevil, type: troll, x: 840, y: 345}
  # Below
  - {id: kennel-left, type: ice, x: 858, y: 568, w: 20, h: 64}
  - {id: kennel-right, type: ice, x: 942, y: 568, w: 20, h: 64}
  - {id: pup, type: troll, x: 900, y: 573}
  - {id: kennel-top, type: wood, x: 900, y: 528, w: 124, h: 16}
  # The fence
  - {id: fence-post, type: wood, x: 420, y: 576, w: 16, h: 48}
  - {id: fence-far-post, type: wood, x: 514, y: 576, w: 16, h: 48}
  - {id: fence-beam, type: wood, x: 467, y: 544, w: 130, h: 16}
stars: [1200, 1800, 2280]
