# The agent for a Godot game, as its last autoload. Bodies are taken from the physics server.
# It decides nothing: see "The running game" in docs/development.md.
extends Node

const EVERYWHERE = 1000000.0
const DRAWN = ["Polygon2D", "ColorRect", "TextureRect", "Sprite", "Sprite2D", "AnimatedSprite", "AnimatedSprite2D"]

var asked = JSON.parse_string(OS.get_environment("SCALESLING_REQUEST"))
var mailbox = OS.get_environment("SCALESLING_MAILBOX")
var is_4 = Engine.get_version_info().major >= 4
var answered = 0
var is_answer_due = false
var frames_left = 0
var ticks = []
var errors = []
var time = 0.0
var known = {}
var last_id = 0
var joint_count = 0
var is_pressed = false
var kept = []
var guest = null
var nodes = []
var is_tree_changed = true
var tile_maps_due = 0


# It comes before every script of the game's, and so sees each body as the engine left it.
class First extends Node:
	var agent

	func _process(_delta):
		agent.note_stepped()


func _init():
	seed(0)
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_physics_priority = 1000000
	process_priority = 1000000
	if asked.host:
		# Whichever level the host's own script asks for, it gets this one.
		kept.append(load(asked.scene))
		for path in asked.swapped:
			if kept[0] and path != asked.scene:
				kept.append(kept[0].duplicate())
				kept[-1].take_over_path(path)


func _enter_tree():
	var first = First.new()
	first.agent = self
	first.process_priority = -1000000
	add_child(first)
	var _status = get_tree().connect("tree_changed", on_tree_changed)
	# A headless window is 64 pixels wide, and games remove what is off the screen.
	var sides = []
	for side in ["width", "height"]:
		sides.append(ProjectSettings.get_setting("display/window/size/" + ("viewport_" if is_4 else "") + side))
	sides = asked.window if asked.window else sides
	get_tree().root.set("size", Vector2(sides[0], sides[1]))


func on_tree_changed():
	is_tree_changed = true


func _physics_process(delta):
	if asked.host:
		put_in_host()
	if not get_tree().paused:
		observe()
		time += delta
	serve()


# The level is added for a host that has not loaded it, and taken away again if the host then does.
func put_in_host():
	if not (answered or is_answer_due) and not level_roots() and get_tree().current_scene:
		guest = load(asked.scene).instantiate()
		if asked.at:
			guest.position = Vector2(asked.at[0], asked.at[1])
		get_tree().current_scene.add_child(guest)
	elif is_tree_changed and is_instance_valid(guest) and level_roots().size() > 1:
		guest.free()
		guest = null


func _process(_delta):
	frames_left -= 1


func _exit_tree():
	if is_answer_due:
		errors.append({"kind": "exit", "message": "the game ended before it had recorded the level"})
		answer({})


func serve():
	while frames_left <= 0:
		if is_answer_due:
			answer({})
		var path = "%s/%d.command" % [mailbox, answered + 1]
		var command = JSON.parse_string(wait_for_text(path))
		if command["do"] == "step":
			frames_left = command.frames
			is_answer_due = true
		else:
			answer(call("do_" + command["do"], command))


func answer(result):
	result.ticks = ticks
	result.errors = errors
	answered += 1
	var path = "%s/%d.part" % [mailbox, answered]
	var file = FileAccess.open(path, FileAccess.WRITE)
	file.store_string(JSON.stringify(result))
	file.close()
	var _status = DirAccess.rename_absolute(path, "%s/%d.answer" % [mailbox, answered])
	ticks = []
	errors = []
	is_answer_due = false


func do_seed(_command):
	seed(0)
	return {}


func do_survey(_command):
	var scene = get_tree().current_scene
	var found = {"buttons": [], "functions": [], "numbers": [], "spots": [], "screen": scene.scene_file_path if scene else ""}
	found.window = [get_tree().root.size.x, get_tree().root.size.y]
	for node in nodes_under(get_tree().root, []):
		if node is BaseButton and node.is_visible_in_tree() and not node.disabled:
			var at = node.get_viewport_transform() * node.get_global_transform() * (node.get_rect().size / 2)
			found.buttons.append({"label": node.get("text"), "id": String(node.name), "x": at.x, "y": at.y})
		elif node is Node2D and node.is_visible_in_tree() and (node.get_script() or node is PhysicsBody2D or node.get_class() in ["Marker2D", "Position2D"]):
			var place = node.get_global_transform_with_canvas().origin
			found.spots.append({"label": String(node.name), "x": place.x, "y": place.y})
	for node in get_tree().root.get_children():
		if node != self and node.get_script():
			var prefix = "" if node == scene else "%s." % node.name
			for method in node.get_script().get_script_method_list():
				if method.args.size() == 1:
					found.functions.append(prefix + method.name)
			for property in node.get_script().get_script_property_list() if prefix else []:
				if node.get(property.name) is int:
					found.numbers.append(prefix + property.name)
	return found


func do_gauges(_command):
	var gauges = []
	var scores = RegEx.new()
	scores.compile("(?i)^(?!.*(high|best|max|target)).*score$")
	for node in nodes_under(get_tree().root, []):
		for property in node.get_script().get_script_property_list() if node.get_script() and node != self else []:
			var value = node.get(property.name)
			if not (value is int or value is float):
				continue
			if scores.search(property.name) and not node is PhysicsBody2D:
				gauges.append({"name": property.name, "value": value})
			elif property.name.to_lower() in ["health", "hp", "life", "current_health"] and id_of(node):
				gauges.append({"name": property.name, "value": value, "body": id_of(node)})
	return {"gauges": gauges}


func do_launch(shot):
	var ball = RigidBody2D.new()
	var outline = CollisionShape2D.new()
	outline.shape = CircleShape2D.new()
	outline.shape.radius = shot.radius
	ball.add_child(outline)
	ball.name = "ball"
	ball.mass = shot.density * PI * shot.radius * shot.radius
	ball.position = Vector2(shot.x, shot.y)
	ball.linear_velocity = Vector2(shot.across, shot.down)
	get_tree().root.add_child(ball)
	return {}


func do_pointer(command):
	var event = InputEventMouseMotion.new() if command.action == "move" else InputEventMouseButton.new()
	if command.action != "move":
		is_pressed = command.action == "down"
		event.button_index = 1
		event.pressed = is_pressed
	event.button_mask = 1 if is_pressed else 0
	event.position = Vector2(command.x, command.y)
	event.global_position = event.position
	Input.parse_input_event(event)
	return {}


func do_key(command):
	var event = InputEventKey.new()
	event.keycode = OS.find_keycode_from_string(command.name)
	event.physical_keycode = event.keycode
	event.pressed = command.action == "down"
	Input.parse_input_event(event)
	return {}


# An expression cannot assign, so an assignment becomes a call of `set`. It cannot see autoloads by itself either.
func do_evaluate(command):
	var expression = Expression.new()
	var sides = RegEx.new()
	sides.compile("^\\s*(?:([^=]*)\\.)?(\\w+)\\s*=([^=].*)$")
	var names = []
	var values = []
	for child in get_tree().root.get_children():
		if child != get_tree().current_scene and String(child.name).is_valid_identifier():
			names.append(String(child.name))
			values.append(child)
	var value = null
	for part in command.code.split(";", false) if command.statement else [command.code]:
		var assignment = sides.search(part) if command.statement else null
		if assignment:
			var holder = assignment.get_string(1) if assignment.get_string(1) else "self"
			part = "%s.set(\"%s\", %s)" % [holder, assignment.get_string(2), assignment.get_string(3)]
		var is_parsed = expression.parse(part, names) == OK
		value = expression.execute(values, get_tree().current_scene, false) if is_parsed else null
		if not is_parsed or expression.has_execute_failed():
			return {"failure": {"message": expression.get_error_text()}}
	return {"value": true if value is Object else value}


func nodes_under(node, found):
	found.append(node)
	for child in node.get_children():
		nodes_under(child, found)
	return found


func level_roots():
	var found = []
	for node in nodes_under(get_tree().root, []):
		if node.scene_file_path == asked.scene or (asked.swapped and node.scene_file_path in asked.swapped):
			found.append(node)
	return found


func pose_of(rid):
	var frame = PhysicsServer2D.body_get_state(rid, PhysicsServer2D.BODY_STATE_TRANSFORM)
	return [frame.origin.x, frame.origin.y, frame.get_rotation()]


func speed_of(rid):
	return PhysicsServer2D.body_get_state(rid, PhysicsServer2D.BODY_STATE_LINEAR_VELOCITY).x


func note_stepped():
	for seen in known.values():
		if is_instance_valid(seen.node) and seen.node is RigidBody2D:
			seen.stepped = pose_of(seen.rid) + [speed_of(seen.rid)]


# Tells what has changed, just before a step.
func observe():
	var tick = {"world": "", "time": time, "bodies": {}, "poses": {}, "pushes": {}, "gone": [], "amended": {}}
	if is_tree_changed:
		nodes = nodes_under(get_tree().root, [])
		is_tree_changed = false
	var present = {}
	var joints = []
	var home = []
	for node in nodes:
		if node is PhysicsBody2D and not node.is_queued_for_deletion():
			present[node.get_instance_id()] = true
			observe_body(node, tick, home)
		elif node is Joint2D and not node is GrooveJoint2D:
			joints.append(node)
		elif node.get_class().begins_with("TileMap"):
			present[node.get_instance_id()] = true
			if not known.has(node.get_instance_id()):
				known[node.get_instance_id()] = {"node": node, "ids": []}
				tile_maps_due = 2
	tile_maps_due -= 1
	if tile_maps_due == 0:
		observe_tile_maps(tick, home)
	for key in known.keys():
		if not present.has(key):
			tick.gone += known[key].ids
			var _was_there = known.erase(key)
	if tick.bodies.size() or joints.size() != joint_count:
		tick.settings = settings_with(joints)
	joint_count = joints.size()
	ticks.append(tick)


func new_id():
	last_id += 1
	return str(last_id)


func observe_body(node, tick, home):
	var rid = node.get_rid()
	if not known.has(node.get_instance_id()):
		known[node.get_instance_id()] = {"node": node, "rid": rid, "ids": [new_id()], "stamp": [], "pose": [], "stepped": null, "is_new": false}
	var seen = known[node.get_instance_id()]
	var id = seen.ids[0]
	var pose = pose_of(rid)
	# A centre of mass is known only once the engine has stepped.
	var state = PhysicsServer2D.body_get_direct_state(rid) if seen.is_new and is_4 and node is RigidBody2D else null
	if state:
		tick.amended[id] = {"centre": [state.center_of_mass_local.x, state.center_of_mass_local.y]}
	var stamp = [PhysicsServer2D.body_get_mode(rid) < 2, PhysicsServer2D.body_get_shape_count(rid)]
	seen.is_new = stamp != seen.stamp
	if seen.is_new:
		tick.bodies[id] = describe(node, rid, home)
	if pose != seen.pose:
		tick.poses[id] = pose
	var stepped = seen.stepped
	if stepped and (stepped[0] != pose[0] or stepped[1] != pose[1] or stepped[3] != speed_of(rid)):
		tick.pushes[id] = [pose[0] - stepped[0], pose[1] - stepped[1], stepped[3], speed_of(rid)]
	seen.stamp = stamp
	seen.pose = pose
	seen.stepped = null


# A tile map's bodies are no nodes, and can be found only once the engine has stepped.
func observe_tile_maps(tick, home):
	var box = RectangleShape2D.new()
	box.size = Vector2(EVERYWHERE, EVERYWHERE)
	var query = PhysicsShapeQueryParameters2D.new()
	query.shape = box
	var found = {}
	for hit in get_tree().root.world_2d.direct_space_state.intersect_shape(query, 20000):
		var seen = known.get(hit.collider_id)
		if seen and not seen.has("rid") and not seen.has("is_read") and not found.has(hit.rid.get_id()):
			found[hit.rid.get_id()] = seen
			seen.ids.append(new_id())
			tick.bodies[seen.ids[-1]] = describe(hit.collider, hit.rid, home)
			tick.poses[seen.ids[-1]] = pose_of(hit.rid)
	for seen in found.values():
		seen.is_read = true


func id_of(node):
	var seen = known.get(node.get_instance_id()) if node else null
	return seen.ids[0] if seen and seen.ids else null


func settings_with(joints):
	var gravity = ProjectSettings.get_setting("physics/2d/default_gravity_vector") * ProjectSettings.get_setting("physics/2d/default_gravity")
	var described = []
	for joint in joints:
		var a = id_of(joint.get_node_or_null(joint.node_a))
		var b = id_of(joint.get_node_or_null(joint.node_b))
		var start = joint.global_position
		var end = start if joint is PinJoint2D else joint.to_global(Vector2(0, joint.length))
		if a and b:
			described.append({
				"type": "hinge" if joint is PinJoint2D else "spring", "a": a, "b": b, "collide": not joint.disable_collision,
				"from": [start.x, start.y], "to": [end.x, end.y], "stiffness": joint.get("stiffness"),
				"length": joint.get("rest_length") if joint.get("rest_length") else null,
			})
	var version = Engine.get_version_info()
	return {
		"engine": "godot", "version": "%d.%d.%d" % [version.major, version.minor, version.patch],
		"gravity": [gravity.x, gravity.y], "friction_mix": "min", "either_mask": true, "joints": described,
	}


# `home` keeps the level's root once it has been looked for in this tick.
func describe(node, rid, home):
	var mode = PhysicsServer2D.body_get_mode(rid)
	var frame = PhysicsServer2D.body_get_state(rid, PhysicsServer2D.BODY_STATE_TRANSFORM)
	var stretch = Transform2D(frame.get_rotation(), frame.origin).affine_inverse() * frame if mode < 2 else Transform2D()
	var is_simulated = PhysicsServer2D.body_get_space(rid).get_id() != 0
	var shapes = []
	for rank in PhysicsServer2D.body_get_shape_count(rid) if is_simulated else 0:
		if not (node is PhysicsBody2D and node.is_shape_owner_disabled(node.shape_find_owner(rank))):
			for shape in outlines(PhysicsServer2D.body_get_shape(rid, rank), stretch * PhysicsServer2D.body_get_shape_transform(rid, rank)):
				shape.friction = PhysicsServer2D.body_get_param(rid, PhysicsServer2D.BODY_PARAM_FRICTION)
				shape.bounce = PhysicsServer2D.body_get_param(rid, PhysicsServer2D.BODY_PARAM_BOUNCE)
				shape.category = PhysicsServer2D.body_get_collision_layer(rid)
				shape.mask = PhysicsServer2D.body_get_collision_mask(rid)
				shapes.append(shape)
	if not home:
		home.append((level_roots() + [null])[0])
	var top = home[0]
	if not (top and (top == node or top.get_path_to(node).get_name(0) != "..")):
		top = get_tree().current_scene if get_tree().current_scene else get_tree().root
	var is_drawn = false
	for part in nodes_under(node, []):
		is_drawn = is_drawn or (part.get_class() in DRAWN and part.is_visible_in_tree())
	var script = node.get_script()
	return {
		"name": String(node.name) if node == top else String(top.get_path_to(node)), "shapes": shapes, "centre": [0, 0],
		"static": mode < 2, "frozen": mode < 2 and node is RigidBody2D, "fixed_rotation": mode == 3,
		"asleep": mode >= 2 and PhysicsServer2D.body_get_state(rid, PhysicsServer2D.BODY_STATE_SLEEPING),
		"mass": node.get("mass"), "gravity_scale": node.get("gravity_scale"), "drawn": is_drawn,
		"spawned": node.owner == null,
		"takes_input": node.is_processing_input() or node.is_processing_unhandled_input() or (script != null and "Input." in script.source_code),
	}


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
			# The server gives the height first. Godot 4's includes the caps.
			var half = Vector2(0, data.x / 2 - (data.y if is_4 else 0))
			lists = [[-half, half]]
			radius = data.y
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


# Windows refuses to open a file while it is being renamed into place.
func wait_for_text(path):
	while true:
		if FileAccess.file_exists(path):
			var file = FileAccess.open(path, FileAccess.READ)
			if file and file.is_open():
				var text = file.get_as_text()
				file.close()
				return text
		OS.delay_usec(300)
