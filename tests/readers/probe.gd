# Opens the scene that SCENE names in Godot 3, and prints each loose body's pose at the start and after four seconds.
extends SceneTree

var starts = {}
var steps = 0
var level


func _initialize():
	level = load(OS.get_environment("SCENE")).instance()
	root.add_child(level)


func poses(node, found):
	if node is RigidBody2D:
		found[str(level.get_path_to(node))] = [node.global_position.x, node.global_position.y, node.global_rotation_degrees]
	for child in node.get_children():
		poses(child, found)
	return found


func _iteration(_delta):
	if steps == 0:
		starts = poses(level, {})
	steps += 1
	if steps > 4 * Engine.iterations_per_second:
		print("POSES ", to_json({"start": starts, "end": poses(level, {})}))
		quit()
