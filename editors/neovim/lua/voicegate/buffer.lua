-- What a checked buffer gets: its status, hints and lenses, progress, and edits that undo cleanly.
local fold = require('voicegate.fold')
local server = require('voicegate.server')

local M = {}

--- The status needs no update for each keystroke.
local PAUSE_MS = 100

local group = vim.api.nvim_create_augroup('voicegate.buffer', {})

---@type table<integer, true>
local due = {}

---@param buffer integer
local function refresh(buffer)
  due[buffer] = nil
  if not vim.api.nvim_buf_is_loaded(buffer) then
    return
  end
  local function store(_, status)
    if vim.api.nvim_buf_is_loaded(buffer) then
      vim.b[buffer].voicegate_status = status and status.state and status or nil
      vim.cmd.redrawstatus({ bang = true })
    end
  end
  local client = server.client(buffer)
  if not client then
    return store()
  end
  local params = { command = 'voicegate.status', arguments = { vim.uri_from_bufnr(buffer) } }
  client:request('workspace/executeCommand', params, store, buffer)
  if not vim.lsp.codelens.enable then
    -- Before 0.12, Neovim does not keep lenses up to date by itself.
    vim.lsp.codelens.refresh({ bufnr = buffer })
  end
end

---@param buffer integer
local function refresh_soon(buffer)
  if not due[buffer] then
    due[buffer] = true
    vim.defer_fn(function()
      refresh(buffer)
    end, PAUSE_MS)
  end
end

---@param buffer integer
function M.attach(buffer)
  vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  if vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  vim.api.nvim_create_autocmd({ 'DiagnosticChanged', 'LspDetach', 'BufEnter' }, {
    group = group,
    buffer = buffer,
    callback = function()
      refresh_soon(buffer)
    end,
  })
  refresh_soon(buffer)
  fold(buffer)
end

--- Applies the server's edit as an undo step of its own, even in the middle of typing.
---@type lsp.Handler
function M.apply_edit(failure, params, context)
  local function end_undo_step()
    for buffer in pairs(vim.lsp.get_client_by_id(context.client_id).attached_buffers) do
      vim.api.nvim_buf_call(buffer, function()
        vim.cmd('let &l:undolevels = &l:undolevels')
      end)
    end
  end
  end_undo_step()
  local result = vim.lsp.handlers['workspace/applyEdit'](failure, params, context)
  end_undo_step()
  for _, change in ipairs(params.edit.documentChanges or {}) do
    fold(vim.uri_to_bufnr(change.textDocument.uri))
  end
  return result
end

vim.api.nvim_set_hl(0, '@lsp.typemod.comment.scaffolding', { link = 'Comment', default = true })

vim.api.nvim_create_autocmd('LspProgress', {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if not client or client.name ~= 'voicegate' then
      return
    end
    vim.iter(pairs(client.attached_buffers)):each(refresh_soon)
    local step = event.data.params.value
    local line = step.kind == 'end' and '' or table.concat({ step.title or 'Voicegate', step.message }, ': ')
    -- A line that wraps would stop the writer with "Press ENTER".
    vim.api.nvim_echo({ { vim.fn.strcharpart(line, 0, vim.v.echospace) } }, false, {})
  end,
})

return M
