--- Makes a read-only buffer that goes away with its window.
---@param lines string[]
---@param keys table<string, function> normal-mode keys
---@return integer buffer
return function(lines, keys)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  vim.bo[buffer].modeline = false
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].bufhidden = 'wipe'
  for key, action in pairs(keys) do
    vim.keymap.set('n', key, action, { buffer = buffer, nowait = true })
  end
  return buffer
end
