local M = {}

---@class voicegate.Status
---@field kind 'script'|'persona'|'prose'
---@field state 'running'|'failed'|'unjudged'|'stale'|'unaudited'|'passed'
---@field summary string
---@field errors integer
---@field warnings integer

local WORDS = {
  running = 'judging',
  failed = 'a gate failed',
  unjudged = 'not fully judged',
  stale = 'edited since the full run',
  unaudited = 'ready for a full run',
  passed = 'passed',
}

--- The gates' state in a few words, or '' where voicegate is not at work.
---@param buffer? integer the current one by default
---@return string
function M.statusline(buffer)
  ---@type voicegate.Status?
  local status = vim.b[buffer or 0].voicegate_status
  if not status then
    return ''
  elseif status.state == 'failed' and status.errors > 0 then
    return ('Voicegate: %d to fix'):format(status.errors)
  elseif status.state == 'passed' and status.warnings > 0 then
    return ('Voicegate: passed, %d to look at'):format(status.warnings)
  end
  return 'Voicegate: ' .. WORDS[status.state]
end

return M
