import { MATERIALS } from "./materials.js";

export const FLOOR = 660;
// A level's x starts here, and its y is the height above the floor of a piece's bottom left corner.
const YARD = 700;

export function addPiece(scene, { type, x, y, width, height }) {
  const piece = scene.matter.add.image(YARD + x + width / 2, FLOOR - y - height / 2, type);
  if (type === "pillar") {
    piece.setRectangle(width, height);
    piece.setDisplaySize(width, height);
  } else {
    piece.setDisplaySize(width, height);
    piece.setRectangle(width, height);
  }
  return piece.setFriction(0.6).setData("material", MATERIALS[type]);
}
