-- Takes the place of main.lua in a copy of a LÖVE game: starts the real one, and writes the recording of one level.
local SECONDS, PATIENCE, FRAME = tonumber(os.getenv("SCALESLING_SECONDS")), 10, 1 / 60
local ENTER, READY, FOLDER = os.getenv("SCALESLING_ENTER"), os.getenv("SCALESLING_READY"), os.getenv("SCALESLING_FOLDER")
local NULL = {}
local entered, frames, time = ENTER == "" and READY == "", 0, 0
local stacks, stale, taken, recording, recorded_world = {}, {}, {}, nil, nil

local function json(value)
  if value == NULL or value ~= value then return "null" end
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(mark) return ("\\u%04x"):format(mark:byte()) end) .. '"'
  end
  if type(value) ~= "table" then return tostring(value) end
  local parts, is_list = {}, #value > 0 or next(value) == nil
  for key, inner in (is_list and ipairs or pairs)(value) do
    parts[#parts + 1] = is_list and json(inner) or json(key) .. ":" .. json(inner)
  end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

local function finish(result)
  local file = io.open(os.getenv("SCALESLING_RECORDING"), "w")
  file:write(json(result))
  file:close()
  os.exit(0)
end

local function stack_here()
  local stack = {}
  for depth = 3, 40 do
    local call = debug.getinfo(depth, "Sl")
    if not call then break end
    local file = call.source:match("^@(.*%.lua)$")
    if file and call.currentline > 0 and not (file:match("^libs?/") or call.source == debug.getinfo(1, "S").source) then
      stack[#stack + 1] = { file = FOLDER .. "/" .. file, line = call.currentline, ["in"] = file:match("([^/]*)%.lua$") }
    end
  end
  return stack
end

local function fail(message, stack) finish({ error = { message = message:sub(1, 400), stack = stack } }) end

local function threw(message) fail("the game threw: " .. tostring(message):match("[^\n]*"), stack_here()) end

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

local function take(world)
  local bodies, joints, ranks = {}, {}, {}
  taken = {}
  for _, body in ipairs(world:getBodies()) do
    if body:isActive() then table.insert(taken, 1, body) end
  end
  for rank, body in ipairs(taken) do
    ranks[body] = rank - 1
    bodies[rank] = {
      name = name_of(body), x = body:getX(), y = body:getY(), angle = body:getAngle(), shapes = shapes_of(body),
      static = body:getType() ~= "dynamic", mass = body:getMass(), centre = { body:getLocalCenter() },
      fixed_rotation = body:isFixedRotation(), gravity_scale = body:getGravityScale(), stack = stacks[body],
      linear_drag = body:getLinearDamping(), angular_drag = body:getAngularDamping(),
    }
  end
  for _, joint in ipairs(world:getJoints()) do
    local kind = ({ revolute = "hinge", weld = "weld", rope = "rope", distance = "rod" })[joint:getType()]
    local a, b = joint:getBodies()
    if kind and ranks[a] then
      local ax, ay, bx, by = joint:getAnchors()
      joints[#joints + 1] = {
        type = kind == "rod" and joint:getFrequency() > 0 and "spring" or kind, a = ranks[a], b = ranks[b],
        from = { ax, ay }, to = { bx, by }, length = kind == "rope" and joint:getMaxLength() or nil,
        collide = joint:getCollideConnected(),
      }
    end
  end
  recorded_world, time = world, 0
  recording = {
    engine = "love", version = ("%d.%d.%d"):format(love.getVersion()), gravity = { world:getGravity() },
    resting_gap = 0.015 * love.physics.getMeter(), bodies = bodies, joints = joints, frames = {},
  }
end

local World = debug.getregistry().World
local update, new_body = World.update, love.physics.newBody

function World.update(world, dt, ...)
  local fresh, loose = 0, 0
  for _, body in ipairs(world:getBodies()) do
    if body:getType() == "dynamic" and not stale[body] then stale[body], fresh = entered or ENTER ~= "", fresh + 1 end
  end
  for _, body in ipairs(recording and recording.bodies or {}) do loose = loose + (body.static and 0 or 1) end
  -- The fort may come a moment after its bird.
  if entered and fresh > 0 and (not recording or (fresh > 1 and loose < 2 and time < 1)) then take(world) end
  update(world, dt, ...)
  if world ~= recorded_world then return end
  time = time + dt
  local last, is_over = recording.frames[#recording.frames], time >= SECONDS - 1e-6
  if is_over or time - (last and last.time or 0) > 0.033 then
    local poses = {}
    for rank, body in ipairs(taken) do
      poses[rank] = body:isDestroyed() and NULL or { body:getX(), body:getY(), body:getAngle() }
    end
    table.insert(recording.frames, { time = time, poses = poses })
  end
  if is_over then finish(recording) end
end

function love.physics.newBody(...)
  local body = new_body(...)
  stacks[body] = stack_here()
  return body
end

local seed, love_seed = math.randomseed, love.math.setRandomSeed
local function reseed() seed(0) love_seed(0) end
math.randomseed, love.math.setRandomSeed = reseed, reseed
reseed()

-- Nobody sees the game, and painting it would take most of the time.
for name in ("present clear draw rectangle polygon circle ellipse arc line points print printf"):gmatch("%a+") do
  (love.graphics or {})[name] = function() end
end

-- A frame takes a sixtieth of a second, and no real time.
function love.timer.getDelta() return FRAME end
function love.timer.getTime() return frames * FRAME end
function love.timer.sleep() end
function love.timer.step()
  frames = frames + 1
  if not entered and frames > 2 and (READY == "" or assert(loadstring("return " .. READY, "ready"))()) then
    entered = true
    reseed()
    assert(loadstring(ENTER, "enter"))()
  end
  if frames * FRAME > PATIENCE + (recording and 10 * SECONDS or 0) then
    fail(not entered and "`ready` never came true"
      or recording and ("the game stopped stepping its physics after %.2f s"):format(time)
      or ENTER ~= "" and "after `enter`, no new loose body was stepped; does the game wait for a click?"
      or "the game never stepped a loose body; if it opens on a menu, give `enter`")
  end
  return FRAME
end

love.errorhandler = threw
assert(loadstring(love.filesystem.read("scalesling_main.lua"):gsub("^\239\187\191", ""), "@./main.lua"))()
love.errorhandler = threw
