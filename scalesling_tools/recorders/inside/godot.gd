# Runs inside a Godot game: opens one level, and writes its recording. Bodies are taken from the physics server.
extends SceneTree

const EVERYWHERE = 1000000.0

var asked = JSON.parse_string(OS.get_environment("SCALESLING_REQUEST"))
var recording = null
var taken = []
var stale = {}
var kept = []
var top = null
var entered = false
var ticks = 0
var time = 0.0
var is_4 = Engine.get_version_info().major >= 4


# It comes after every script of the game's in a physics frame, and so just before the step.
class Last extends Node:
	var recorder

	func _physics_process(delta):
		recorder.tick(delta)


func _initialize():
	seed(0)
	var last = Last.new()
	last.recorder = self
	last.process_mode = Node.PROCESS_MODE_ALWAYS
	last.process_physics_priority = 1000000
	root.add_child(last)
	var level = load(asked.scene)
	if level and asked.host:
		# Whichever level the host's own script asks for, it gets this one.
		for path in asked.levels:
			if path != asked.scene:
				kept.append(level.duplicate())
				kept[-1].take_over_path(path)
		kept.append(level)
	var first = load(asked.host) if level and asked.host else level
	if not first:
		return fail("the scene does not load")
	top = first.instantiate()
	root.add_child(top)
	current_scene = top


func fail(message):
	save({"error": {"message": message}})


func save(result):
	var path = OS.get_environment("SCALESLING_RECORDING")
	var file = FileAccess.open(path, FileAccess.WRITE)
	file.store_string(JSON.stringify(result))
	file.close()
	asked = null
	quit()


func nodes_under(node, found):
	found.append(node)
	for child in node.get_children():
		nodes_under(child, found)
	return found


func level_root():
	for node in nodes_under(root, []):
		if node.scene_file_path == asked.scene or node.scene_file_path in asked.levels:
			return node
	return null


# An expression cannot assign, so an assignment becomes a call of `set`. It cannot see autoloads by itself either.
func evaluate(code, is_statement):
	var expression = Expression.new()
	var sides = RegEx.new()
	sides.compile("^\\s*(?:([^=]*)\\.)?(\\w+)\\s*=([^=].*)$")
	var result = null
	for part in code.split(";") if is_statement else [code]:
		var assignment = sides.search(part) if is_statement else null
		var names = []
		var values = []
		for child in root.get_children():
			if child != current_scene and String(child.name).is_valid_identifier():
				names.append(String(child.name))
				values.append(child)
		if assignment:
			var holder = assignment.get_string(1) if assignment.get_string(1) else "self"
			part = "%s.set(\"%s\", %s)" % [holder, assignment.get_string(2), assignment.get_string(3)]
		if expression.parse(part, names) == OK:
			result = expression.execute(values, current_scene, false)
		if expression.get_error_text() and (is_statement or not expression.has_execute_failed()):
			return fail("`%s` failed: %s" % [code, expression.get_error_text()])
	return result


func tick(delta):
	if not asked:
		return
	ticks += 1
	if asked.host and ticks == 1 and not level_root():
		var level = load(asked.scene).instantiate()
		if asked.at:
			level.position = Vector2(asked.at[0], asked.at[1])
		top.add_child(level)
	if not entered and (not asked.ready or evaluate(asked.ready, false)) and asked:
		if asked.enter:
			step(0)
		entered = true
		if asked.enter:
			seed(0)
			evaluate(asked.enter, true)
	if asked and not paused:
		step(delta)
	if asked and ticks * delta > asked.patience + asked.seconds:
		fail("`ready` never came true" if not entered else "the game is paused" if paused else "the game made no new loose body" if asked.enter else "the game made no loose body")


func step(delta):
	var fresh = 0
	if taken.size() < 2 or time < 1:
		for node in nodes_under(root, []):
			if node is RigidBody2D and not node.is_queued_for_deletion() and not stale.get(node.get_instance_id()):
				stale[node.get_instance_id()] = entered or asked.enter != ""
				fresh += 1
	var loose = 0
	for body in recording.bodies if recording else []:
		loose += 0 if body["static"] else 1
	# The fort may come a moment after its bird.
	if entered and (fresh > 0 if not recording else fresh > 1 and loose < 2):
		begin()
	elif recording:
		if time == 0:
			complete()
		time += delta
		if recording.frames.size() == 0 or time - recording.frames[-1].time > 0.033 or time >= asked.seconds:
			var poses = []
			for rank in taken.size():
				var node = taken[rank]
				var is_there = is_instance_valid(node) and node.is_inside_tree() and node is RigidBody2D
				poses.append(pose_of(node.get_rid()) if is_there else null)
			recording.frames.append({"time": time, "poses": poses})
		if time >= asked.seconds:
			save(recording)


func pose_of(rid):
	var frame = PhysicsServer2D.body_get_state(rid, PhysicsServer2D.BODY_STATE_TRANSFORM)
	return [frame.origin.x, frame.origin.y, frame.get_rotation()]


func begin():
	var gravity = ProjectSettings.get_setting("physics/2d/default_gravity_vector") * ProjectSettings.get_setting("physics/2d/default_gravity")
	recording = {
		"engine": "godot",
		"version": "%d.%d.%d" % [Engine.get_version_info().major, Engine.get_version_info().minor, Engine.get_version_info().patch],
		"gravity": [gravity.x, gravity.y], "friction_mix": "min", "either_mask": true, "bodies": [], "joints": [], "frames": [],
	}
	taken = []
	time = 0.0
	var nodes = nodes_under(root, [])
	for node in nodes:
		if node is PhysicsBody2D and not node.is_queued_for_deletion():
			take(node, node.get_rid())
	for node in nodes:
		if node is Joint2D and not node is GrooveJoint2D:
			var a = taken.find(node.get_node_or_null(node.node_a))
			var b = taken.find(node.get_node_or_null(node.node_b))
			var start = node.global_position
			var end = start if node is PinJoint2D else node.to_global(Vector2(0, node.length))
			if a >= 0 and b >= 0:
				recording.joints.append({
					"type": "hinge" if node is PinJoint2D else "spring", "a": a, "b": b, "collide": not node.disable_collision,
					"from": [start.x, start.y], "to": [end.x, end.y], "stiffness": node.get("stiffness"),
					"length": node.get("rest_length") if node.get("rest_length") else null,
				})


# Centres of mass, and the bodies of tile maps, are known only once the engine has stepped.
func complete():
	for rank in taken.size():
		if is_4 and is_instance_valid(taken[rank]) and taken[rank].is_inside_tree() and not recording.bodies[rank]["static"]:
			var state = PhysicsServer2D.body_get_direct_state(taken[rank].get_rid())
			if state:
				recording.bodies[rank].centre = [state.center_of_mass_local.x, state.center_of_mass_local.y]
	var box = RectangleShape2D.new()
	box.size = Vector2(EVERYWHERE, EVERYWHERE)
	var query = PhysicsShapeQueryParameters2D.new()
	query.shape = box
	var seen = {}
	for hit in root.world_2d.direct_space_state.intersect_shape(query, 20000):
		if hit.collider is Node and not hit.collider is PhysicsBody2D and not seen.has(hit.rid.get_id()):
			seen[hit.rid.get_id()] = true
			take(hit.collider, hit.rid)


func take(node, rid):
	var mode = PhysicsServer2D.body_get_mode(rid)
	var pose = pose_of(rid)
	var frame = PhysicsServer2D.body_get_state(rid, PhysicsServer2D.BODY_STATE_TRANSFORM)
	var stretch = Transform2D(pose[2], frame.origin).affine_inverse() * frame if mode < 2 else Transform2D()
	var shapes = []
	for rank in PhysicsServer2D.body_get_shape_count(rid) if PhysicsServer2D.body_get_space(rid).get_id() else 0:
		if not (node is PhysicsBody2D and node.is_shape_owner_disabled(node.shape_find_owner(rank))):
			for shape in outlines(PhysicsServer2D.body_get_shape(rid, rank), stretch * PhysicsServer2D.body_get_shape_transform(rid, rank)):
				shape.friction = PhysicsServer2D.body_get_param(rid, PhysicsServer2D.BODY_PARAM_FRICTION)
				shape.bounce = PhysicsServer2D.body_get_param(rid, PhysicsServer2D.BODY_PARAM_BOUNCE)
				shape.category = PhysicsServer2D.body_get_collision_layer(rid)
				shape.mask = PhysicsServer2D.body_get_collision_mask(rid)
				shapes.append(shape)
	var home = level_root()
	if not (home and home.get_path_to(node).get_name(0) != ".."):
		home = current_scene if current_scene else root
	taken.append(node)
	recording.bodies.append({
		"name": String(node.name) if node == home else String(home.get_path_to(node)),
		"x": pose[0], "y": pose[1], "angle": pose[2], "shapes": shapes, "centre": [0, 0],
		"static": mode < 2, "frozen": mode < 2 and node is RigidBody2D, "fixed_rotation": mode == 3,
		"mass": node.get("mass"), "gravity_scale": node.get("gravity_scale"),
	})


func outlines(shape, frame):
	var data = PhysicsServer2D.shape_get_data(shape)
	var lists = []
	var radius = 0
	match PhysicsServer2D.shape_get_type(shape):
		0:
			var along = Vector2(data[0].y, -data[0].x).normalized() * EVERYWHERE / 20
			var at = data[0] * data[1]
			var below = -data[0].normalized() * EVERYWHERE / 100
			lists = [[at - along, at + along, at + along + below, at - along + below]]
		2:
			lists = [[data.position, data.size]]
		3:
			lists = [[Vector2()]]
			radius = data
		4:
			lists = [[-data, Vector2(data.x, -data.y), data, Vector2(-data.x, data.y)]]
		5:
			var half = Vector2(0, data.y / 2 - (data.x if is_4 else 0))
			lists = [[-half, half]]
			radius = data.x
		6:
			lists = [data]
		7:
			for rank in range(0, data.size() - 1, 2):
				lists.append([data[rank], data[rank + 1]])
	var found = []
	for list in lists:
		var points = []
		for point in list:
			var at = frame.origin + frame.x * point.x + frame.y * point.y
			points.append([at.x, at.y])
		found.append({"points": points, "radius": radius * frame.x.length()})
	return found
