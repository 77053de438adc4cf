-- The agent for a LÖVE game. It takes the place of main.lua in a copy of the game, and then starts the real one.
-- It decides nothing: see "The running game" in docs/development.md.
local MAILBOX, FOLDER, FRAME = os.getenv("SCALESLING_MAILBOX"), os.getenv("SCALESLING_FOLDER"), 1 / 60
local sleep = love.timer.sleep
local frames, frames_left, answered, is_answer_due, made, last_id = 0, 0, 0, false, 0, 0
local lost, delta = 0, FRAME
local ticks, errors, stacks, worlds = {}, {}, {}, {}

local function json(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(mark) return ("\\u%04x"):format(mark:byte()) end) .. '"'
  end
  if type(value) == "number" then return (value ~= value or math.abs(value) == math.huge) and "null" or tostring(value) end
  if type(value) ~= "table" then return tostring(value) end
  local parts, is_list = {}, #value > 0 or next(value) == nil
  for key, inner in (is_list and ipairs or pairs)(value) do
    parts[#parts + 1] = is_list and json(inner) or json(key) .. ":" .. json(inner)
  end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

-- A command is one flat object, which differs from a Lua table only in its keys and its escapes.
local function parsed(text)
  local strings = {}
  local bare = text:gsub("\\\\", "\1"):gsub('\\"', "\2"):gsub('"([^"]*)"', function(inner)
    strings[#strings + 1] = inner:gsub("\\n", "\n"):gsub("\\t", "\t"):gsub("\2", '"'):gsub("\1", "\\")
    return ("s[%d]"):format(#strings)
  end)
  return loadstring("local s = ... return " .. bare:gsub("(s%[%d+%]):", "[%1] ="))(strings)
end

local function answer(result)
  result.ticks, result.errors, result.made = ticks, errors, made
  ticks, errors, answered, is_answer_due = {}, {}, answered + 1, false
  local path = ("%s/%d."):format(MAILBOX, answered)
  local file = io.open(path .. "part", "wb")
  file:write(json(result))
  file:close()
  os.rename(path .. "part", path .. "answer")
end

local function stack_here()
  local stack = {}
  for depth = 3, 40 do
    local call = debug.getinfo(depth, "Sl")
    if not call then break end
    if call.source == "=command" then break end
    local file = call.source:match("^@(.*%.lua)$")
    if file and call.currentline > 0 and not (file:match("^libs?/") or call.source == debug.getinfo(1, "S").source) then
      stack[#stack + 1] = { file = FOLDER .. "/" .. file, line = call.currentline, ["in"] = file:match("([^/]*)%.lua$") }
    end
  end
  return stack
end

local function ended(message, stack)
  errors[#errors + 1] = { kind = "exit", message = message, stack = stack }
  answer({})
  os.exit(0)
end

local function shapes_of(body)
  local shapes = {}
  for _, fixture in ipairs(body:getFixtures()) do
    local shape, lists = fixture:getShape(), { {} }
    local kind = shape:getType()
    local numbers = kind == "circle" and { shape:getPoint() } or { shape:getPoints() }
    for at = 1, #numbers, 2 do
      table.insert(lists[#lists], { numbers[at], numbers[at + 1] })
      if kind == "chain" and at > 1 then lists[#lists + 1] = { { numbers[at], numbers[at + 1] } } end
    end
    local category, mask, group = fixture:getFilterData()
    for _, points in ipairs(lists) do
      shapes[#shapes + 1] = {
        points = points, radius = kind == "circle" and shape:getRadius() or 0, sensor = fixture:isSensor(),
        friction = fixture:getFriction(), bounce = fixture:getRestitution(), category = category, mask = mask, group = group,
      }
    end
  end
  return shapes
end

-- A game's own name for a body is usually in its user data, or in its first fixture's.
local function name_of(body)
  local fixture = body:getFixtures()[1]
  for _, data in pairs({ body:getUserData(), fixture and fixture:getUserData() }) do
    local name = type(data) == "table" and (data.name or data.type or data.tag or data[1]) or data
    if type(name) == "string" and name ~= "" then return name end
  end
end

local function describe(body)
  return {
    name = name_of(body), shapes = shapes_of(body), stack = stacks[body],
    static = body:getType() ~= "dynamic", asleep = not body:isAwake(), mass = body:getMass(), centre = { body:getLocalCenter() },
    fixed_rotation = body:isFixedRotation(), gravity_scale = body:getGravityScale(),
    linear_drag = body:getLinearDamping(), angular_drag = body:getAngularDamping(),
  }
end

local function settings_of(world, known)
  local joints = {}
  for _, joint in ipairs(world:getJoints()) do
    local kind = ({ revolute = "hinge", weld = "weld", rope = "rope", distance = "rod" })[joint:getType()]
    local a, b = joint:getBodies()
    if kind and known.bodies[a] and known.bodies[b] then
      local ax, ay, bx, by = joint:getAnchors()
      joints[#joints + 1] = {
        type = kind == "rod" and joint:getFrequency() > 0 and "spring" or kind, a = known.bodies[a].id, b = known.bodies[b].id,
        from = { ax, ay }, to = { bx, by }, length = kind == "rope" and joint:getMaxLength() or nil,
        collide = joint:getCollideConnected(),
      }
    end
  end
  return {
    engine = "love", version = ("%d.%d.%d"):format(love.getVersion()), gravity = { world:getGravity() },
    resting_gap = 0.015 * love.physics.getMeter(), joints = joints,
  }
end

local function new_id()
  last_id = last_id + 1
  return tostring(last_id)
end

-- Tells what has changed, just before a world's first step in a frame.
local function observe(world, known)
  local tick = { world = known.id, time = known.time, bodies = {}, poses = {}, pushes = {}, gone = {} }
  local bodies, present = world:getBodies(), {}
  for rank = #bodies, 1, -1 do
    local body = bodies[rank]
    if body:isActive() then
      local seen = known.bodies[body] or { id = new_id(), pose = {} }
      local x, y, angle, speed = body:getX(), body:getY(), body:getAngle(), body:getLinearVelocity()
      local stamp, stepped = body:getType() .. body:getMass() .. " " .. #body:getFixtures(), seen.stepped
      if stamp ~= seen.stamp then tick.bodies[seen.id] = describe(body) end
      if x ~= seen.pose[1] or y ~= seen.pose[2] or angle ~= seen.pose[3] then tick.poses[seen.id] = { x, y, angle } end
      if stepped and (x ~= stepped[1] or y ~= stepped[2] or speed ~= stepped[3]) then
        tick.pushes[seen.id] = { x - stepped[1], y - stepped[2], stepped[3], speed }
      end
      present[body], seen.stamp, seen.pose = seen, stamp, { x, y, angle }
    end
  end
  for body, seen in pairs(known.bodies) do
    if not present[body] then table.insert(tick.gone, seen.id) end
  end
  known.bodies = present
  if next(tick.bodies) or world:getJointCount() ~= known.joints then tick.settings = settings_of(world, known) end
  known.joints, known.frame, known.observed = world:getJointCount(), frames, known.time
  table.insert(ticks, tick)
end

local World = debug.getregistry().World
local update, new_body = World.update, love.physics.newBody

function World.update(world, dt, ...)
  worlds[world] = worlds[world] or { id = new_id(), time = 0, bodies = {} }
  local known = worlds[world]
  if known.frame ~= frames and known.observed ~= known.time then observe(world, known) end
  update(world, dt, ...)
  known.time = known.time + dt
  for body, seen in pairs(known.bodies) do
    seen.stepped = not body:isDestroyed() and { body:getX(), body:getY(), (body:getLinearVelocity()) }
  end
end

function love.physics.newBody(...)
  local body = new_body(...)
  stacks[body], made = stack_here(), made + 1
  return body
end

-- A game that seeds from the time gets the same one on every run, and one that has a fixed seed keeps it.
local own_time, own_date, START = os.time, os.date, 1893456000
function os.time(date) return date and own_time(date) or START + math.floor(frames * FRAME) end
function os.date(format, time) return own_date(format, time or os.time()) end
function os.clock() return frames * FRAME end

local mouse, keys = { x = 0, y = 0, is_down = false }, {}
if love.mouse then
  function love.mouse.getPosition() return mouse.x, mouse.y end
  function love.mouse.getX() return mouse.x end
  function love.mouse.getY() return mouse.y end
  function love.mouse.isDown(button) return mouse.is_down and button == 1 end
end
if love.keyboard then
  function love.keyboard.isDown(...)
    for _, name in ipairs({ ... }) do
      if keys[name] then return true end
    end
    return false
  end
end

local commands = {}

function commands.seed()
  math.randomseed(0)
  if love.math then love.math.setRandomSeed(0) end
  return {}
end

function commands.evaluate(command)
  local code, problem = loadstring(command.statement and command.code or "return " .. command.code, "=command")
  if not code then return { failure = { message = problem } } end
  local is_done, value = xpcall(code, function(message) return { message = tostring(message), stack = stack_here() } end)
  if not is_done then return { failure = value } end
  local is_plain = value == nil or type(value) == "number" or type(value) == "string" or type(value) == "boolean"
  return { value = not is_plain or value }
end

-- Text that the game has drawn in its last frame, which is all that it shows of its buttons.
local texts, text_frame, own_globals = {}, 0, {}
for name in pairs(_G) do own_globals[name] = true end

local function note_text(text, x, y, limit, align)
  if type(text) == "table" or type(x) ~= "number" or type(y) ~= "number" then return end
  if text_frame ~= frames then texts, text_frame = {}, frames end
  local font, canvas = love.graphics.getFont(), love.graphics.getCanvas()
  x, y = love.graphics.transformPoint(x + (align == "center" and limit or font:getWidth(text)) / 2, y + font:getHeight() / 2)
  local scale = canvas and canvas.getWidth and love.graphics.getWidth() / canvas:getWidth() or 1
  if #texts < 200 then table.insert(texts, { label = tostring(text), x = x * scale, y = y * scale }) end
end

function commands.survey()
  local functions = {}
  for name, value in pairs(_G) do
    if not own_globals[name] and type(value) == "function" and debug.getinfo(value, "u").nparams == 1 then table.insert(functions, name) end
    for key, inner in pairs(not own_globals[name] and type(value) == "table" and value or {}) do
      local count = type(inner) == "function" and type(key) == "string" and debug.getinfo(inner, "u").nparams
      local is_method = count and debug.getlocal(inner, 1) == "self"
      if count == (is_method and 2 or 1) then table.insert(functions, name .. (is_method and ":" or ".") .. key) end
    end
  end
  table.sort(functions)
  return { functions = functions, buttons = texts, window = love.graphics and { love.graphics.getDimensions() } }
end

local HEALTH = { health = true, hp = true, life = true }

-- Looks through the game's tables, a few deep, for scores and for whatever owns a body.
function commands.gauges()
  local gauges, ids, visited = {}, {}, {}
  local function visit(owner, id, depth)
    if type(owner) ~= "table" or visited[owner] or depth > 4 then return end
    visited[owner], id = true, id or ids[rawget(owner, "body") or false]
    for key, value in pairs(owner) do
      local name = type(key) == "string" and key:lower() or ""
      local is_score = name:match("score$") and not (name:match("high") or name:match("best"))
      if type(value) == "number" and (is_score or (id and HEALTH[name])) then
        table.insert(gauges, { name = key, value = value, body = not is_score and id or nil })
      elseif not (owner == _G and own_globals[key]) then
        visit(value, nil, depth + 1)
      end
    end
  end
  for _, known in pairs(worlds) do
    for body, seen in pairs(known.bodies) do
      ids[body] = seen.id
      local fixture = not body:isDestroyed() and body:getFixtures()[1]
      for _, data in pairs(fixture and { body:getUserData(), fixture:getUserData() } or {}) do visit(data, seen.id, 4) end
    end
  end
  visit(_G, nil, 0)
  return { gauges = gauges }
end

function commands.launch(shot)
  for world, known in pairs(worlds) do
    if known.frame >= frames - 1 then
      local ball = love.physics.newBody(world, shot.x, shot.y, "dynamic")
      love.physics.newFixture(ball, love.physics.newCircleShape(shot.radius), shot.density):setFriction(0.6)
      ball:setLinearVelocity(shot.across, shot.down)
    end
  end
  return {}
end

function commands.pointer(command)
  if command.action == "move" then
    love.event.push("mousemoved", command.x, command.y, command.x - mouse.x, command.y - mouse.y, false)
  else
    mouse.is_down = command.action == "down"
    love.event.push(mouse.is_down and "mousepressed" or "mousereleased", command.x, command.y, 1, false, 1)
  end
  mouse.x, mouse.y = command.x, command.y
  return {}
end

function commands.key(command)
  local name = command.name == "Enter" and "return" or command.name:lower()
  keys[name] = command.action == "down"
  love.event.push(keys[name] and "keypressed" or "keyreleased", name, name, false)
  return {}
end

local function serve()
  while frames_left <= 0 do
    if is_answer_due then answer({}) end
    local file
    repeat
      file = io.open(("%s/%d.command"):format(MAILBOX, answered + 1), "rb")
      if not file then sleep(0.001) end
    until file
    local command = parsed(file:read("*a"))
    file:close()
    if command["do"] == "step" then
      frames_left, is_answer_due, delta = command.frames, true, math.max(command.seconds, FRAME)
      lost = lost + delta - FRAME
    else
      answer(commands[command["do"]](command))
    end
  end
end

-- Nobody sees the game, and painting it would take most of the time.
for name in ("present clear draw rectangle polygon circle ellipse arc line points"):gmatch("%a+") do
  (love.graphics or {})[name] = function() end
end

if love.graphics then love.graphics.print, love.graphics.printf = note_text, note_text end

-- A frame takes a sixtieth of a second, and no real time.
function love.timer.getDelta() return delta end
function love.timer.getTime() return frames * FRAME + lost end
function love.timer.sleep() end
function love.timer.step()
  frames, frames_left, delta = frames + 1, frames_left - 1, FRAME
  serve()
  return delta
end
function love.event.quit() ended("the game ended before it had recorded the level") end

local function threw(message) ended("the game threw: " .. tostring(message):match("[^\n]*"), stack_here()) end
commands.seed()
love.errorhandler = threw
assert(loadstring(love.filesystem.read("scalesling_main.lua"):gsub("^\239\187\191", ""), "@./main.lua"))()
love.errorhandler = threw
