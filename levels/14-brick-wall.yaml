# Bonded bricks soak up shots; go over the top.
name: Brick Wall
ground: 600
shots: 12
objects:
  - {id: course1-1, type: stone, x: 556, y: 586, w: 56, h: 28}
  - {id: course1-2, type: stone, x: 612, y: 586, w: 56, h: 28}
  - {id: course1-3, type: stone, x: 668, y: 586, w: 56, h: 28}
  - {id: course1-4, type: stone, x: 724, y: 586, w: 56, h: 28}
  - {id: course2-left, type: wood, x: 542, y: 558, w: 28, h: 28}
  - {id: course2-right, type: wood, x: 738, y: 558, w: 28, h: 28}
  - {id: course2-1, type: wood, x: 584, y: 558, w: 56, h: 28}
  - {id: course2-2, type: wood, x: 640, y: 558, w: 56, h: 28}
  - {id: course2-3, type: wood, x: 696, y: 558, w: 56, h: 28}
  - {id: course3-1, type: stone, x: 556, y: 530, w: 56, h: 28}
  - {id: course3-2, type: stone, x: 612, y: 530, w: 56, h: 28}
  - {id: course3-3, type: stone, x: 668, y: 530, w: 56, h: 28}
  - {id: course3-4, type: stone, x: 724, y: 530, w: 56, h: 28}
  - {id: course4-left, type: wood, x: 542, y: 502, w: 28, h: 28}
  - {id: course4-right, type: wood, x: 738, y: 502, w: 28, h: 28}
  - {id: course4-1, type: wood, x: 584, y: 502, w: 56, h: 28}
  - {id: course4-2, type: wood, x: 640, y: 502, w: 56, h: 28}
  - {id: course4-3, type: wood, x: 696, y: 502, w: 56, h: 28}
  - {id: course5-1, type: ice, x: 556, y: 474, w: 56, h: 28}
  - {id: course5-2, type: ice, x: 612, y: 474, w: 56, h: 28}
  - {id: course5-3, type: ice, x: 668, y: 474, w: 56, h: 28}
  - {id: course5-4, type: ice, x: 724, y: 474, w: 56, h: 28}
  # Behind the wall
  - {id: bunker-left, type: stone, x: 845, y: 565, w: 20, h: 70}
  - {id: bunker-right, type: stone, x: 955, y: 565, w: 20, h: 70}
  - {id: general, type: troll, x: 900, y: 573}
  - {id: bunker-top, type: stone, x: 900, y: 522, w: 150, h: 16}
  - {id: aide, type: troll, x: 900, y: 487}
  - {id: spotter, type: airship, x: 760, y: 200}
stars: [2650, 3975, 5035]
