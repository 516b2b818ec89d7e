-- The operation by which a member states what it holds of a name and who of its waiters is next.
--   op      { 'holds', field, size, held, token, age, thread, backlog, waiting, wants }
--           token, age and thread describe its oldest lease; backlog and waiting count waiters that stay if refused
--   want    { ticket or 0 for none yet, weight, whether it stays if refused, thread }
--   result  how many wants were granted, each with the next token; or { 'silent' } if only members that have gone quiet
--           stand in the way; { 'recovering' }; { 'revoked' }; { 'size', the stored size }
local store, partition = require('store'), require('partition')
local roster, record = require('roster'), require('record')

local MEMBER, HELD, TOKEN, SINCE, THREAD, REVOKED, TICKET, WANT, BACKLOG, WAITING = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
local PATIENCE = 600000
local header = partition.header

local function silence(entry)
  return header.now - roster.get(entry[MEMBER]).heard
end

local function is_in_line(entry)
  return entry[WAITING] > 0 and silence(entry) < PATIENCE
end

-- Returns the room left for a waiter with this ticket, and how much more there would be without silent holders.
local function room_for(mine, ticket, size, entries)
  local room, silent = size, 0
  for i = 1, #entries do
    local entry = entries[i]
    room = room - entry[HELD]
    if entry ~= mine then
      if entry[TICKET] < ticket and is_in_line(entry) then room = room - entry[BACKLOG] end
      if silence(entry) >= partition.quiet then silent = silent + entry[HELD] end
    end
  end
  return room, silent
end

local function grant(mine, wants, size, entries, stamp)
  for i = 1, #wants do
    local want = wants[i]
    local ticket, weight = want[1] > 0 and want[1] or stamp, want[2]
    mine[TICKET], mine[WANT] = ticket, weight
    if header.recovery then return { 'recovering' } end
    local room, silent = room_for(mine, ticket, size, entries)
    if weight > room then return i == 1 and weight <= room + silent and { 'silent' } or i - 1 end
    header.token = header.token + 1
    if mine[HELD] == 0 then mine[TOKEN], mine[SINCE], mine[THREAD] = header.token, partition.time, want[4] end
    mine[HELD] = mine[HELD] + weight
    if want[3] then mine[BACKLOG], mine[WAITING] = mine[BACKLOG] - weight, mine[WAITING] - 1 end
  end
  return #wants
end

local function ring_next(field, mine, size, entries)
  local room, line = size, {}
  for _, entry in ipairs(entries) do
    room = room - entry[HELD]
    if is_in_line(entry) then line[#line + 1] = entry end
  end
  if room <= 0 then return end
  table.sort(line, function(a, b) return a[TICKET] < b[TICKET] end)
  for _, entry in ipairs(line) do
    if entry[WANT] > room then return end
    if entry ~= mine then store.ring(entry[MEMBER], field) end
    room = room - entry[BACKLOG]
  end
end

local function entry_of(id, entries)
  for i = 1, #entries do
    if entries[i][MEMBER] == id then return entries[i] end
  end
  local entry = { id, 0, 0, 0, '', false, 0, 0, 0, 0 }
  entries[#entries + 1] = entry
  return entry
end

return function(op, id, stamp)
  local field, stated_size, held, token, wants = op[2], op[3], op[4], op[5], op[10]
  local size, pinned, entries = record.load(field)
  local mine = entry_of(id, entries)
  if not pinned and #entries == 1 and (held == 0 or mine[HELD] == 0) then size = stated_size end

  -- Only a report may claim more than Redis has granted.
  if held > mine[HELD] and not header.recovery then return { 'revoked' } end
  mine[HELD], mine[REVOKED] = held, mine[REVOKED] and held > 0
  if token ~= mine[TOKEN] then mine[TOKEN], mine[SINCE], mine[THREAD] = token, partition.time - op[6], op[7] end
  mine[BACKLOG], mine[WAITING] = op[8], op[9]

  local result
  if mine[REVOKED] then
    result, mine[WAITING] = { 'revoked' }, 0
  elseif #wants > 0 and stated_size ~= size then
    result, mine[WAITING] = { 'size', size }, 0
  else
    result = grant(mine, wants, size, entries, stamp)
  end
  if #entries > 1 and not header.recovery then ring_next(field, mine, size, entries) end
  record.save(field, size, pinned, entries)
  return result
end
