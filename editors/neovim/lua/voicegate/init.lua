local M = {}

---@class voicegate.Status
---@field kind 'script'|'persona'|'prose'
---@field state 'running'|'failed'|'unjudged'|'stale'|'unaudited'|'passed'
---@field label string
---@field summary string
---@field errors integer
---@field warnings integer

--- The gates' state in a few words, or '' where voicegate is not at work.
---@param buffer? integer the current one by default
---@return string
function M.statusline(buffer)
  ---@type voicegate.Status?
  local status = vim.b[buffer or 0].voicegate_status
  return status and 'Voicegate: ' .. status.label or ''
end

return M
