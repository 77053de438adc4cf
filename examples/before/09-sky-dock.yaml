# An airship is worth more than the troll who flies it.
name: Sky Dock
ground: 600
objects:
  - {id: dock, type: platform, x: 720, y: 390, w: 260, h: 20}
  - {id: office-left, type: wood, x: 645, y: 345, w: 20, h: 70}
  - {id: office-right, type: wood, x: 735, y: 345, w: 20, h: 70}
  - {id: clerk, type: troll, x: 701, y: 353}
  - {id: office-top, type: wood, x: 690, y: 302, w: 130, h: 16}
  - {id: freight-1, type: stone, x: 810, y: 360, w: 48, h: 40}
  - {id: freight-2, type: wood, x: 810, y: 320, w: 40, h: 40}
  - {id: ferry, type: airship, x: 960, y: 330}
  - {id: pilot, type: troll, x: 960, y: 278}
  - {id: tender, type: airship, x: 520, y: 200}
  # On the ground
  - {id: barrel-1, type: wood, x: 900, y: 576, w: 40, h: 48}
  - {id: barrel-2, type: wood, x: 937, y: 576, w: 40, h: 48}
  - {id: barrel-3, type: wood, x: 980, y: 576, w: 40, h: 48}
  - {id: porter, type: troll, x: 720, y: 573}
stars: [2100, 3150, 3990]
