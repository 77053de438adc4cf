# Three ships, each with something to lose.
name: Air Fleet
ground: 600
shots: 9
objects:
  - {id: scout, type: airship, x: 520, y: 380}
  - {id: scout-pilot, type: troll, x: 520, y: 328}
  - {id: flagship, type: airship, x: 760, y: 300}
  - {id: cabin-left, type: wood, x: 718, y: 243, w: 20, h: 64}
  - {id: cabin-right, type: wood, x: 802, y: 243, w: 20, h: 64}
  - {id: admiral, type: troll, x: 760, y: 248}
  - {id: cabin-top, type: wood, x: 760, y: 203, w: 116, h: 16}
  - {id: cabin-roof, type: ice, x: 760, y: 177, vertices: [[-55, 18], [55, 18], [0, -18]]}
  - {id: freighter, type: airship, x: 1000, y: 400}
  - {id: hold-1, type: wood, x: 978, y: 357, w: 44, h: 36}
  - {id: hold-2, type: stone, x: 1022, y: 357, w: 44, h: 36}
  - {id: hold-top, type: ice, x: 1000, y: 321, w: 44, h: 36}
  # The mooring
  - {id: mooring-1, type: stone, x: 712, y: 582, w: 48, h: 36}
  - {id: mooring-2, type: stone, x: 760, y: 582, w: 48, h: 36}
  - {id: mooring-3, type: stone, x: 808, y: 582, w: 48, h: 36}
  - {id: mooring-upper-1, type: wood, x: 736, y: 546, w: 48, h: 36}
  - {id: mooring-upper-2, type: wood, x: 784, y: 546, w: 48, h: 36}
  - {id: groundsman, type: troll, x: 760, y: 501}
stars: [2850, 4275, 5415]
