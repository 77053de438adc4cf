objects:
  - {type: wood, x: 1, y: 2, widht: 3, h: 4}
