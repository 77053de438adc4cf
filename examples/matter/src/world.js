export const FLOOR = 600;
export const POST = { kind: "timber", w: 24, h: 80 };
export const GOBLIN_RADIUS = 20;

export const MATERIALS = {
  timber: { density: 0.001, friction: 0.6 },
  granite: { density: 0.003, friction: 0.8 },
  ledge: { isStatic: true, friction: 1 },
  goblin: { density: 0.001, friction: 0.6 },
};
