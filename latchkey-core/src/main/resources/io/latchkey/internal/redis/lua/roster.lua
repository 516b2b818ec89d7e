-- The members. A member's keys:
--   generation          the one in which it joined or reported
--   number, heard       its last batch, and when that came
--   stamp               the token counter at that batch
--   revocations         how often one of its holds was revoked
--   about               { label, host, pid, server time of joining }
--   joining             the roster version that it waits to have witnessed; absent once admitted
--   reporting           true while its report is unfinished
local store = require('store')

local roster = {}

local members = {}

-- Returns the member, of whatever generation, or false.
function roster.get(id)
  if members[id] == nil then
    local packed = store.get('m:' .. id)
    members[id] = packed and cmsgpack.unpack(packed)
  end
  return members[id]
end

-- A member of false removes the record.
function roster.put(id, member)
  members[id] = member
  store.set('m:' .. id, member and cmsgpack.pack(member))
end

function roster.ids()
  local packed = store.get('roster')
  return packed and cmsgpack.unpack(packed) or {}
end

return roster
