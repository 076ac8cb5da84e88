-- Sending commands to the language server.
local M = {}

local STARTUP_MS = 30000

---@param client vim.lsp.Client
---@param name string
---@param arguments any[]
---@param on_answer? fun(answer: table)
---@param buffer? integer
local function send(client, name, arguments, on_answer, buffer)
  local params = { command = 'voicegate.' .. name, arguments = arguments }
  -- Neovim sends what was just typed first only if it is given the buffer's number, and not 0.
  client:request('workspace/executeCommand', params, function(failure, answer)
    if failure then
      M.notify('Voicegate could not finish: ' .. failure.message, vim.log.levels.ERROR)
    elseif on_answer then
      on_answer(answer)
    end
  end, buffer or vim.api.nvim_get_current_buf())
end

--- Runs a server command on a draft. The server itself shows how it went.
---@param name string without `voicegate.`
---@param arguments any[]
---@param on_answer? fun(answer: table)
---@param buffer? integer the current one by default
function M.execute(name, arguments, on_answer, buffer)
  local client = M.client(buffer)
  if not client then
    return M.notify(M.why_absent(), vim.log.levels.WARN)
  end
  send(client, name, arguments, on_answer, buffer)
end

--- Runs a server command that needs no open draft, and starts the server if need be.
---@param name string without `voicegate.`
---@param arguments any[]
---@param on_answer? fun(answer: table)
function M.execute_anywhere(name, arguments, on_answer)
  local client, program = M.client() or vim.lsp.get_clients({ name = 'voicegate' })[1], M.program()
  if not client and (not program or vim.fn.executable(program) == 1) then
    local config = vim.tbl_extend('force', vim.lsp.config.voicegate, { root_dir = vim.fn.getcwd() })
    client = vim.lsp.get_client_by_id(vim.lsp.start(config, { attach = false }) or 0)
  end
  local function is_ready()
    return client.initialized == true
  end
  if not client or not vim.wait(STARTUP_MS, is_ready) then
    return M.notify(M.why_absent(), vim.log.levels.WARN)
  end
  send(client, name, arguments, on_answer)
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
  elseif not vim.list_contains(vim.lsp.config.voicegate.filetypes, vim.bo.filetype) then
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
