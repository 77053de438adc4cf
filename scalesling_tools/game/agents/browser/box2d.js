// Finds Planck and Box2dWeb, and describes their bodies and joints.

const chain = (first) => {
  const all = [];
  for (let link = first; link; link = link.getNext()) all.unshift(link);
  return all;
};
const outlines = (shape) => {
  const points = (shape.m_vertices ?? [shape.m_p ?? shape.m_vertex1, shape.m_vertex2].filter(Boolean))
    .slice(0, shape.m_count)
    .map(xy);
  return shape.m_type === "chain" ? points.slice(1).map((point, rank) => [points[rank], point]) : [points];
};
const nameIn = (data) => [data, data?.name, data?.type, data?.label].find((name) => name && typeof name === "string");
const JOINTS = { "revolute-joint": "hinge", "weld-joint": "weld", "rope-joint": "rope", "distance-joint": "rod" };
const planck = {
  bodies: (world) => chain(world.getBodyList()).filter((body) => body.isActive()),
  joints: (world) => chain(world.getJointList()).filter((joint) => JOINTS[joint.getType()]),
  stamp: (body) => `${body.isDynamic()} ${body.getMass()} ${chain(body.getFixtureList()).length}`,
  pose: (body) => [...xy(body.getPosition()), body.getAngle()],
  launch(world, { x, y, across, down, radius, density }) {
    const ball = world.createBody({
      type: "dynamic",
      position: { x, y },
      linearVelocity: { x: across, y: down },
      bullet: true,
      userData: "ball",
    });
    if (window.planck) ball.createFixture(new window.planck.Circle(radius), { density, friction: 0.6 });
  },
  speed: (body) => body.getLinearVelocity().x,
  describe: (body) => ({
    name: nameIn(body.getUserData()) ?? nameIn(body.getFixtureList()?.getUserData()),
    static: !body.isDynamic(),
    asleep: !body.isAwake(),
    mass: body.getMass(),
    centre: xy(body.getLocalCenter()),
    fixed_rotation: body.isFixedRotation(),
    gravity_scale: body.getGravityScale(),
    linear_drag: body.getLinearDamping(),
    angular_drag: body.getAngularDamping(),
    shapes: chain(body.getFixtureList()).flatMap((fixture) =>
      outlines(fixture.getShape()).map((points) => ({
        points,
        radius: points.length === 1 ? fixture.getShape().m_radius : 0,
        sensor: fixture.isSensor(),
        friction: fixture.getFriction(),
        bounce: fixture.getRestitution(),
        category: fixture.m_filterCategoryBits,
        mask: fixture.m_filterMaskBits,
        group: fixture.m_filterGroupIndex,
      })),
    ),
  }),
  settings: (world, joints, idOf) => ({
    engine: "planck",
    gravity: xy(world.getGravity()),
    resting_gap: 0.015,
    joints: joints.map((joint) => ({
      type: joint.getType() === "distance-joint" && joint.getFrequency() ? "spring" : JOINTS[joint.getType()],
      a: idOf(joint.getBodyA()),
      b: idOf(joint.getBodyB()),
      from: xy(joint.getAnchorA()),
      to: xy(joint.getAnchorB()),
      length: joint.getMaxLength?.(),
      collide: joint.getCollideConnected(),
    })),
  }),
};
onAssignment("m_sleepTime", noteMaker);
onAssignment(
  "m_warmStarting",
  (world) => world.step && wrap(world, "step", (own, seconds) => stepped(planck, world, () => seconds, own)),
);

const linked = (first) => {
  const all = [];
  for (let link = first; link; link = link.GetNext()) all.unshift(link);
  return all;
};
const BOX2D_JOINTS = { 1: "hinge", 3: "rod", 8: "weld" };
const box2dWeb = {
  bodies: (world) => linked(world.GetBodyList()).filter((body) => body.IsActive()),
  joints: (world) => linked(world.GetJointList()).filter((joint) => BOX2D_JOINTS[joint.GetType()]),
  stamp: (body) => `${body.GetType()} ${body.GetMass()} ${body.m_fixtureCount}`,
  pose: (body) => [...xy(body.GetPosition()), body.GetAngle()],
  launch() {},
  speed: (body) => body.GetLinearVelocity().x,
  describe: (body) => ({
    name: nameIn(body.GetUserData()) ?? nameIn(body.GetFixtureList()?.GetUserData()),
    static: body.GetType() !== 2,
    asleep: !body.IsAwake(),
    mass: body.GetMass(),
    centre: xy(body.GetLocalCenter()),
    fixed_rotation: body.IsFixedRotation(),
    linear_drag: body.GetLinearDamping(),
    angular_drag: body.GetAngularDamping(),
    shapes: linked(body.GetFixtureList()).map((fixture) => {
      const shape = fixture.GetShape(),
        { categoryBits, maskBits, groupIndex } = fixture.GetFilterData();
      return {
        points: shape.m_p ? [xy(shape.m_p)] : shape.m_vertices.slice(0, shape.m_vertexCount).map(xy),
        radius: shape.m_p ? shape.m_radius : 0,
        sensor: fixture.IsSensor(),
        friction: fixture.GetFriction(),
        bounce: fixture.GetRestitution(),
        category: categoryBits,
        mask: maskBits,
        group: groupIndex,
      };
    }),
  }),
  settings: (world, joints, idOf) => ({
    engine: "box2dweb",
    gravity: xy(world.GetGravity()),
    resting_gap: 0.005,
    joints: joints.map((joint) => ({
      type: joint.m_frequencyHz ? "spring" : BOX2D_JOINTS[joint.GetType()],
      collide: !!joint.m_collideConnected,
      a: idOf(joint.GetBodyA()),
      b: idOf(joint.GetBodyB()),
      from: xy(joint.GetAnchorA()),
      to: xy(joint.GetAnchorB()),
    })),
  }),
};
onAssignment("ClearForces", (World) => {
  if (!World.Step || !World.CreateBody) return;
  wrap(World, "CreateBody", (own) => {
    const body = own();
    return body && noteMaker(body);
  });
  wrap(World, "Step", function (own, seconds) {
    return stepped(box2dWeb, this, () => seconds, own);
  });
});
