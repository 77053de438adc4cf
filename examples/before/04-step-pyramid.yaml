# Solid all through, and the priest has taken to his barge.
name: Step Pyramid
ground: 600
objects:
  # Course 1
  - {id: course1-1, type: stone, x: 620, y: 582, w: 56, h: 36}
  - {id: course1-2, type: stone, x: 676, y: 582, w: 56, h: 36}
  - {id: course1-3, type: stone, x: 732, y: 582, w: 56, h: 36}
  - {id: course1-4, type: stone, x: 788, y: 582, w: 56, h: 36}
  - {id: course1-5, type: stone, x: 844, y: 582, w: 56, h: 36}
  - {id: course1-6, type: stone, x: 900, y: 582, w: 56, h: 36}
  # Course 2
  - {id: course2-1, type: stone, x: 648, y: 546, w: 56, h: 36}
  - {id: course2-2, type: stone, x: 704, y: 546, w: 56, h: 36}
  - {id: course2-3, type: stone, x: 760, y: 546, w: 56, h: 36}
  - {id: course2-4, type: stone, x: 816, y: 546, w: 56, h: 36}
  - {id: course2-5, type: stone, x: 872, y: 546, w: 56, h: 36}
  # Course 3
  - {id: course3-1, type: wood, x: 683, y: 510, w: 56, h: 36}
  - {id: course3-2, type: wood, x: 732, y: 510, w: 56, h: 36}
  - {id: course3-3, type: wood, x: 788, y: 510, w: 56, h: 36}
  - {id: course3-4, type: wood, x: 844, y: 510, w: 56, h: 36}
  # Course 4
  - {id: course4-1, type: wood, x: 704, y: 474, w: 56, h: 36}
  - {id: course4-2, type: wood, x: 760, y: 474, w: 56, h: 36}
  - {id: course4-3, type: wood, x: 816, y: 474, w: 56, h: 36}
  # Course 5
  - {id: course5-1, type: ice, x: 732, y: 438, w: 56, h: 36}
  - {id: course5-2, type: ice, x: 788, y: 438, w: 56, h: 36}
  - {id: priest, type: troll, x: 1020, y: 188}
  - {id: barge, type: airship, x: 1020, y: 240}
stars: [2200, 3300, 4180]
