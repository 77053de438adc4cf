// A piece breaks when it is hit faster than `toughness`, in pixels a step.
export const MATERIALS = {
  oak: { colour: 0xb5793f, score: 100, toughness: 9 },
  slate: { colour: 0x77808c, score: 250, toughness: 15 },
  pillar: { colour: 0xd8d0bc, score: 150, toughness: 12 },
  goblin: { colour: 0x4f9d3a, score: 1000, toughness: 4 },
};
