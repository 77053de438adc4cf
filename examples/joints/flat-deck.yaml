# Meant to fail: a level deck can carry its load only by pulling its hinges apart.
name: Flat Deck
objects:
  - {id: west-bank, type: platform, x: 340, y: 500, w: 120, h: 200}
  - {id: east-bank, type: platform, x: 820, y: 500, w: 120, h: 200}
  - {id: deck-1, type: wood, x: 460, y: 405, w: 120, h: 10}
  - {id: deck-2, type: wood, x: 580, y: 405, w: 120, h: 10}
  - {id: deck-3, type: wood, x: 700, y: 405, w: 120, h: 10}
  - {id: load, type: stone, x: 580, y: 385, w: 30, h: 30}
joints:
  - {type: hinge, a: deck-1, b: west-bank, at: [400, 405], strength: 15000000}
  - {type: hinge, a: deck-2, b: deck-1, at: [520, 405], strength: 15000000}
  - {type: hinge, a: deck-2, b: deck-3, at: [640, 405], strength: 15000000}
  - {type: hinge, a: deck-3, b: east-bank, at: [760, 405], strength: 15000000}
