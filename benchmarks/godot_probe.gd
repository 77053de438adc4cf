# Opens each scene that SCENES lists, and prints what the engine makes of its loose bodies. It is for Godot 3 and 4.
extends SceneTree

var waiting = Array(OS.get_environment("SCENES").split(","))
var level = null
var bodies = {}
var steps = 0


class Stepper extends Node:
	func _physics_process(_delta):
		get_tree().step()


func _initialize():
	root.add_child(Stepper.new())


func find(node):
	if node is RigidBody2D:
		var box = null
		var unscaled = Transform2D(node.global_rotation, node.global_position)
		for owner in node.get_shape_owners():
			for rank in 0 if node.is_shape_owner_disabled(owner) else node.shape_owner_get_shape_count(owner):
				for point in outline(node.shape_owner_get_shape(owner, rank)):
					var at = unscaled * node.shape_owner_get_transform(owner) * point
					box = box.expand(at) if box != null else Rect2(at, Vector2())
		bodies[node] = {
			"x": node.global_position.x, "y": node.global_position.y, "angle": node.global_rotation, "mass": node.mass,
			"bbox": [box.position.x, box.position.y, box.end.x, box.end.y], "centre": [0, 0], "turn": 0, "shift": 0,
		}
	for child in node.get_children():
		find(child)


func outline(shape):
	if shape is ConvexPolygonShape2D:
		return shape.points
	if shape is RectangleShape2D:
		var half = shape.get("extents")
		return [half, -half, Vector2(half.x, -half.y), Vector2(-half.x, half.y)]
	var straight = 0 if shape is CircleShape2D else shape.height / 2 - (shape.radius if Engine.get_version_info().major > 3 else 0)
	var points = []
	for step in 360:
		var rim = Vector2(shape.radius, 0).rotated(step * TAU / 360)
		points.append(rim + Vector2(0, straight * sign(rim.y)))
	return points


func step():
	if level == null:
		level = load("res://%s.tscn" % waiting.pop_front()).instantiate()
		root.add_child(level)
		find(level)
	steps += 1
	for node in bodies:
		var seen = bodies[node]
		var state = PhysicsServer2D.body_get_direct_state(node.get_rid()) if steps == 2 else null
		if state and state.get("center_of_mass_local") != null:
			seen.centre = [state.center_of_mass_local.x, state.center_of_mass_local.y]
		var arm = Vector2(seen.centre[0], seen.centre[1])
		var shift = (node.global_position + arm.rotated(node.global_rotation)).distance_to(Vector2(seen.x, seen.y) + arm.rotated(seen.angle))
		seen.shift = max(seen.shift, shift)
		seen.turn = max(seen.turn, abs(wrapf(node.global_rotation - seen.angle, -PI, PI)) * 180 / PI)
	if steps > 240:
		var named = {}
		for node in bodies:
			named[String(level.get_path_to(node))] = bodies[node]
		print("BODIES ", JSON.stringify(named))
		root.remove_child(level)
		level.queue_free()
		level = null
		bodies = {}
		steps = 0
		if waiting.size() == 0:
			quit()
