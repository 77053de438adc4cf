# Science Birds, the stock build (lucasnfe/science-birds). Values are the game's own; y points up.
unit: units
physics: {gravity: 9.81, friction_mix: sqrt, ground_friction: 0.4, resting_gap: 0.015}
# The game calls an object moved once its centre has gone 0.1. An overlap within the two 0.01 skins is
# parted as gently as a flush joint, and level generators leave such overlaps as a matter of course.
limits: {overlap: 0.02, drift: 0.1, drift_of: centres}
stars: null
materials:
  wood: {density: 1, friction: 4}
  stone: {density: 1, friction: 4}
  ice: {density: 1, friction: 0.74}
types:
  RectBig: {<<: &block {points: 25, gravity_scale: 0.5, linear_drag: 1, angular_drag: 0.05}, w: 2.06, h: 0.22}
  RectFat: {<<: *block, w: 0.85, h: 0.43}
  RectMedium: {<<: *block, w: 1.68, h: 0.22}
  RectSmall: {<<: *block, w: 0.85, h: 0.22}
  RectTiny: {<<: *block, w: 0.43, h: 0.22}
  SquareHole: {<<: *block, w: 0.84, h: 0.84}
  SquareSmall: {<<: *block, w: 0.43, h: 0.43}
  SquareTiny: {<<: *block, w: 0.22, h: 0.21}
  Circle:
    <<: *block
    vertices: [
      [0.19, 0.375], [-0.17, 0.375], [-0.21, 0.345], [-0.35, 0.195], [-0.38, 0.145], [-0.38, -0.075],
      [-0.35, -0.235], [-0.18, -0.375], [0.16, -0.375], [0.38, -0.205], [0.38, 0.145], [0.33, 0.235]]
  CircleSmall:
    <<: *block
    vertices: [
      [-0.0913, 0.2039], [-0.21, 0.0591], [-0.1978, -0.0756], [-0.11, -0.21], [0.0635, -0.207],
      [0.2009, -0.09], [0.2009, 0.0991], [0.0596, 0.2039]]
  Triangle:
    <<: *block
    vertices: [
      [-0.39, 0.41], [-0.41, 0.39], [-0.41, -0.4], [-0.4, -0.41], [0.41, -0.41], [0.4243, -0.3916],
      [-0.36, 0.41]]
  TriangleHole:
    <<: *block
    mass: 0.425
    vertices: [
      [-0.04, 0.42], [-0.42, -0.26], [-0.42, -0.42], [0.42, -0.42], [0.42, -0.27], [0.04, 0.42]]
  BasicBig:
    <<: &pig {target: true, points: 50, friction: 0.4, angular_drag: 0.05}
    mass: 1
    vertices: [
      [0.345, 0.245], [0.395, 0.305], [0.315, 0.455], [0.175, 0.435], [0.065, 0.375], [-0.025, 0.485],
      [-0.195, 0.485], [-0.495, 0.095], [-0.495, -0.295], [-0.345, -0.445], [-0.245, -0.485],
      [0.245, -0.485], [0.365, -0.435], [0.495, -0.265], [0.495, 0.065]]
  BasicMedium:
    <<: *pig
    mass: 1
    vertices: [
      [0.27, 0.19], [0.3, 0.26], [0.26, 0.37], [0.1, 0.35], [0.01, 0.38], [-0.13, 0.38], [-0.26, 0.22],
      [-0.39, 0.05], [-0.39, -0.21], [-0.33, -0.33], [-0.2, -0.38], [0.2, -0.38], [0.3, -0.35],
      [0.39, -0.23], [0.39, 0.07]]
  BasicSmall:
    <<: *pig
    mass: 0.1
    gravity_scale: 0.5
    vertices: [
      [-0.165, 0.225], [-0.235, 0.105], [-0.235, -0.175], [-0.165, -0.225], [0.215, -0.225],
      [0.235, -0.175], [0.235, 0.115], [0.115, 0.225]]
  TNT: {w: 0.66, h: 0.66, mass: 1, friction: 0.4, angular_drag: 0.05}
  Platform: {w: 0.64, h: 0.64, friction: 0.4, static: true}
