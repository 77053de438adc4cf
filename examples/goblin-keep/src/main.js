import Phaser from "phaser";
import gate from "../levels/1-gate.json";
import store from "../levels/2-store.json";
import bridge from "../levels/3-bridge.json";
import temple from "../levels/4-temple.json";
import keep from "../levels/5-keep.json";
import { MATERIALS } from "./materials.js";
import { addPiece, FLOOR } from "./pieces.js";

const STAGES = [gate, store, bridge, temple, keep];
const SLING = new Phaser.Math.Vector2(200, 540);

class Title extends Phaser.Scene {
  create() {
    for (const [name, { colour }] of Object.entries(MATERIALS)) {
      this.make.graphics().fillStyle(colour).fillRect(0, 0, 32, 64).generateTexture(name, 32, 64);
    }
    STAGES.forEach(({ title }, stage) => {
      const button = this.add.text(540, 220 + 50 * stage, title, { fontSize: 28 }).setInteractive();
      button.on("pointerup", () => this.scene.start("Siege", { stage }));
    });
  }
}

class Siege extends Phaser.Scene {
  init({ stage }) {
    this.stage = STAGES[stage];
    this.score = 0;
    this.shots = this.stage.shots;
    this.isAiming = false;
  }

  create() {
    this.matter.add.gameObject(this.add.rectangle(640, FLOOR + 50, 4000, 100, 0x3d5a2a), { isStatic: true, label: "floor" });
    this.pieces = this.stage.pieces.map((piece) => addPiece(this, piece));
    this.add.circle(SLING.x, SLING.y, 14, 0xffffff);
    this.status = this.add.text(20, 20, "", { fontSize: 22 });
    this.input.on("pointerdown", (pointer) => (this.isAiming = this.shots > 0 && SLING.distance(pointer) < 50));
    this.input.on("pointerup", (pointer) => this.isAiming && this.fire(SLING.clone().subtract(pointer).limit(100)));
    this.matter.world.on("collisionstart", ({ pairs }) => pairs.forEach((pair) => this.hit(pair)));
  }

  fire(pull) {
    const stone = this.add.circle(SLING.x, SLING.y, 14, 0xffffff);
    this.matter.add.gameObject(stone, { shape: { type: "circle", radius: 14 }, density: 0.005, frictionAir: 0 });
    stone.setVelocity(pull.x / 5, pull.y / 5);
    this.shots--;
    this.isAiming = false;
  }

  hit({ bodyA, bodyB }) {
    const speed = Math.hypot(bodyA.velocity.x - bodyB.velocity.x, bodyA.velocity.y - bodyB.velocity.y);
    for (const { gameObject } of [bodyA, bodyB]) {
      if (speed > gameObject?.getData("material")?.toughness) gameObject.setData("isBroken", true);
    }
  }

  update() {
    for (const piece of this.pieces.filter((one) => one.getData("isBroken"))) {
      this.score += piece.getData("material").score;
      piece.destroy();
    }
    this.pieces = this.pieces.filter((piece) => piece.active);
    const stars = "*".repeat(this.stage.stars.filter((needed) => this.score >= needed).length);
    this.status.setText(`${this.stage.title}  shots ${this.shots}  score ${this.score} ${stars}`);
  }
}

new Phaser.Game({ width: 1280, height: 720, physics: { default: "matter" }, scene: [new Title("Title"), new Siege("Siege")] });
