-- Folds the audit, where folds are made by hand. Other fold methods are the writer's own choice.
local server = require('voicegate.server')

---@param window integer
---@param folds lsp.FoldingRange[]
local function close(window, folds)
  vim.api.nvim_win_call(window, function()
    for _, fold in ipairs(folds) do
      local first, last = fold.startLine + 1, fold.endLine + 1
      local holds_cursor = vim.fn.line('.') > first and vim.fn.line('.') <= last
      if vim.wo.foldmethod == 'manual' and not holds_cursor and last <= vim.fn.line('$') then
        -- The fold of an earlier audit may have lost lines or be open.
        if vim.fn.foldlevel(last) == 0 or vim.fn.foldlevel(first) == 0 then
          vim.cmd.fold({ range = { first, last } })
        else
          vim.cmd.foldclose({ range = { first } })
        end
      end
    end
  end)
end

---@param buffer integer
return function(buffer)
  local client = server.client(buffer)
  if not client then
    return
  end
  local params = { textDocument = { uri = vim.uri_from_bufnr(buffer) } }
  client:request('textDocument/foldingRange', params, function(_, folds)
    for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
      close(window, folds or {})
    end
  end, buffer)
end
