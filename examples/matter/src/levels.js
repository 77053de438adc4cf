import { FLOOR, GOBLIN_RADIUS, POST } from "./world.js";

const post = (x, foot = FLOOR) => ({ ...POST, x, y: foot - POST.h / 2 });
const goblin = (x, foot = FLOOR) => ({ kind: "goblin", x, y: foot - GOBLIN_RADIUS, r: GOBLIN_RADIUS });

export const LEVELS = [
  {
    title: "The shed",
    pieces: [post(600), post(700), { kind: "timber", x: 650, y: FLOOR - 90, w: 140, h: 20 }, goblin(650)],
  },
  {
    title: "The ledge",
    pieces: [
      { kind: "ledge", x: 720, y: 450, w: 240, h: 20 },
      post(670, 440),
      post(770, 440),
      { kind: "granite", x: 720, y: 350, w: 140, h: 20 },
      goblin(720, 440),
      { kind: "granite", x: 560, y: FLOOR - 20, w: 60, h: 40 },
      goblin(640),
    ],
  },
];
