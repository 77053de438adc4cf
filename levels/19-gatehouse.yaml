# Stone on both sides; the gate is the weak spot.
name: Gatehouse
ground: 600
shots: 9
objects:
  # The west tower
  - {id: west-1, type: stone, x: 640, y: 570, w: 90, h: 60}
  - {id: west-2, type: stone, x: 640, y: 510, w: 80, h: 60}
  - {id: west-3, type: stone, x: 640, y: 450, w: 80, h: 60}
  # The east tower
  - {id: east-1, type: stone, x: 880, y: 570, w: 90, h: 60}
  - {id: east-2, type: stone, x: 880, y: 510, w: 80, h: 60}
  - {id: east-3, type: stone, x: 880, y: 450, w: 80, h: 60}
  - {id: gatekeeper, type: troll, x: 760, y: 573}
  # The walk
  - {id: walk, type: wood, x: 760, y: 411, w: 340, h: 18}
  - {id: west-merlon-1, type: stone, x: 608, y: 387, w: 26, h: 30}
  - {id: west-merlon-2, type: stone, x: 672, y: 387, w: 26, h: 30}
  - {id: east-merlon-1, type: stone, x: 848, y: 387, w: 26, h: 30}
  - {id: east-merlon-2, type: stone, x: 912, y: 387, w: 26, h: 30}
  - {id: winch-left, type: wood, x: 718, y: 370, w: 20, h: 64}
  - {id: winch-right, type: wood, x: 802, y: 370, w: 20, h: 64}
  - {id: winchman, type: troll, x: 760, y: 375}
  - {id: winch-top, type: wood, x: 760, y: 330, w: 124, h: 16}
  - {id: winch-roof, type: ice, x: 760, y: 302, vertices: [[-62, 20], [62, 20], [0, -20]]}
  # The fence
  - {id: fence-post, type: wood, x: 400, y: 576, w: 16, h: 48}
  - {id: fence-far-post, type: wood, x: 494, y: 576, w: 16, h: 48}
  - {id: fence-beam, type: wood, x: 447, y: 544, w: 130, h: 16}
stars: [1875, 2812, 3562]
