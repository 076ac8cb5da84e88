-- Sending commands to the language server.
local M = {}

--- Runs a server command. The server itself shows how it went.
---@param name string without `voicegate.`
---@param arguments any[]
---@param on_answer? fun(answer: table)
function M.execute(name, arguments, on_answer)
  local client = M.client()
  if not client then
    return M.notify(M.why_absent(), vim.log.levels.WARN)
  end
  local params = { command = 'voicegate.' .. name, arguments = arguments }
  client:request('workspace/executeCommand', params, function(failure, answer)
    if failure then
      M.notify('Voicegate could not finish: ' .. failure.message, vim.log.levels.ERROR)
    elseif on_answer then
      on_answer(answer)
    end
  end, 0)
end

--- Cancels the current buffer's commands, those from code actions and lenses too.
function M.cancel()
  local client, buffer = M.client(), vim.api.nvim_get_current_buf()
  local found = false
  for id, request in pairs(client and client.requests or {}) do
    if request.method == 'workspace/executeCommand' and request.bufnr == buffer then
      found = client:cancel_request(id) or found
    end
  end
  M.notify(found and 'Cancelled.' or 'Nothing is running.')
end

---@param buffer? integer the current one by default
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ name = 'voicegate', bufnr = buffer or 0 })[1]
end

---@return string? program nothing if the user starts the server with a function
function M.program()
  local cmd = vim.lsp.config.voicegate.cmd
  return type(cmd) == 'table' and cmd[1] or nil
end

---@return string
function M.why_absent()
  local program = M.program()
  if program and vim.fn.executable(program) == 0 then
    return ('Voicegate cannot find the program "%s". See :help voicegate-install'):format(program)
  elseif vim.bo.filetype ~= 'markdown' then
    return 'Open a markdown file first.'
  elseif vim.api.nvim_buf_get_name(0) == '' then
    return 'Save this draft under a name first.'
  end
  return 'Voicegate is not running here. See :checkhealth voicegate'
end

---@param message string
---@param level? integer
function M.notify(message, level)
  vim.notify(message, level or vim.log.levels.INFO, { title = 'Voicegate' })
end

return M
