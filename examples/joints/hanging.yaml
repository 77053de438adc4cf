# Nothing here touches the ground but the gallows: ropes and a rod hold the rest.
name: Hanging Garden
objects:
  - {id: mast, type: platform, x: 400, y: 430, w: 24, h: 340}
  - {id: boom, type: wood, x: 520, y: 300, w: 216, h: 14}
  - {id: crate, type: wood, x: 590, y: 420, w: 40, h: 40}
  - {id: swing, type: wood, x: 800, y: 470, w: 140, h: 14}
  - {id: gardener, type: troll, x: 800, y: 436}
  - {id: tender, type: airship, x: 800, y: 240}
joints:
  - {type: hinge, a: boom, b: mast, at: [412, 300]}
  - {type: rod, a: boom, b: mast, from: [620, 293], to: [400, 262]}
  - {type: rope, a: crate, b: boom, from: [590, 400], to: [590, 307], strength: 2000000}
  - {type: rope, a: swing, b: tender, from: [740, 463], to: [750, 265], strength: 3000000}
  - {type: rope, a: swing, b: tender, from: [860, 463], to: [850, 265], strength: 3000000}
stars: [850, 1275, 1615]
