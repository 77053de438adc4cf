# The deck, load and joint strength of flat-deck.yaml, braced with triangles. It stands.
name: Truss Bridge
objects:
  - {id: west-bank, type: platform, x: 340, y: 500, w: 120, h: 200}
  - {id: east-bank, type: platform, x: 820, y: 500, w: 120, h: 200}
  - {id: deck-1, type: wood, x: 460, y: 405, w: 120, h: 10}
  - {id: deck-2, type: wood, x: 580, y: 405, w: 120, h: 10}
  - {id: deck-3, type: wood, x: 700, y: 405, w: 120, h: 10}
  - {id: load, type: stone, x: 580, y: 385, w: 30, h: 30}
  - {id: rise-1, type: wood, x: 430, y: 365, w: 100, h: 6, angle: -53.13}
  - {id: fall-1, type: wood, x: 490, y: 365, w: 100, h: 6, angle: 53.13}
  - {id: rise-2, type: wood, x: 550, y: 365, w: 100, h: 6, angle: -53.13}
  - {id: fall-2, type: wood, x: 610, y: 365, w: 100, h: 6, angle: 53.13}
  - {id: rise-3, type: wood, x: 670, y: 365, w: 100, h: 6, angle: -53.13}
  - {id: fall-3, type: wood, x: 730, y: 365, w: 100, h: 6, angle: 53.13}
  - {id: chord-1, type: wood, x: 520, y: 325, w: 120, h: 6}
  - {id: chord-2, type: wood, x: 640, y: 325, w: 120, h: 6}
joints:
  - {type: hinge, a: deck-1, b: west-bank, at: [400, 405], strength: 15000000}
  - {type: hinge, a: deck-2, b: deck-1, at: [520, 405], strength: 15000000}
  - {type: hinge, a: deck-2, b: deck-3, at: [640, 405], strength: 15000000}
  - {type: hinge, a: deck-3, b: east-bank, at: [760, 405], strength: 15000000}
  - {type: hinge, a: rise-1, b: deck-1, at: [400, 405], strength: 15000000}
  - {type: hinge, a: fall-1, b: deck-1, at: [520, 405], strength: 15000000}
  - {type: hinge, a: rise-1, b: fall-1, at: [460, 325], strength: 15000000}
  - {type: hinge, a: rise-2, b: deck-2, at: [520, 405], strength: 15000000}
  - {type: hinge, a: fall-2, b: deck-2, at: [640, 405], strength: 15000000}
  - {type: hinge, a: rise-2, b: fall-2, at: [580, 325], strength: 15000000}
  - {type: hinge, a: rise-3, b: deck-3, at: [640, 405], strength: 15000000}
  - {type: hinge, a: fall-3, b: deck-3, at: [760, 405], strength: 15000000}
  - {type: hinge, a: rise-3, b: fall-3, at: [700, 325], strength: 15000000}
  - {type: hinge, a: chord-1, b: fall-1, at: [460, 325], strength: 15000000}
  - {type: hinge, a: chord-1, b: rise-2, at: [580, 325], strength: 15000000}
  - {type: hinge, a: chord-2, b: fall-2, at: [580, 325], strength: 15000000}
  - {type: hinge, a: chord-2, b: rise-3, at: [700, 325], strength: 15000000}
