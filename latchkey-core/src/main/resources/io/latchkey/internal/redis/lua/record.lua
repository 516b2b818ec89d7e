-- The stored state of one name: { generation, size, pinned, entries }, with one entry for each member that holds or
-- waits: { member, held, token, since, thread, revoked, ticket, want, backlog, waiting }. `want` is the weight of the
-- member's first waiter, `backlog` that of all `waiting` of them. A pinned size outlives the last entry.
local store, partition, roster = require('store'), require('partition'), require('roster')

local record = {}

local MEMBER, HELD, WAITING = 1, 2, 10

-- Returns the size, whether it is pinned, and the entries of present members.
function record.load(field)
  local packed = store.get(field)
  if not packed then return 0, false, {} end
  local generation, size, pinned, entries = cmsgpack.unpack(packed)
  if generation ~= partition.header.generation then return size, pinned, {} end
  for i = #entries, 1, -1 do
    if not roster.get(entries[i][MEMBER]) then table.remove(entries, i) end
  end
  return size, pinned, entries
end

function record.save(field, size, pinned, entries)
  for i = #entries, 1, -1 do
    if entries[i][HELD] == 0 and entries[i][WAITING] == 0 then table.remove(entries, i) end
  end
  store.set(field, (pinned or #entries > 0) and cmsgpack.pack(partition.header.generation, size, pinned, entries))
end

return record
