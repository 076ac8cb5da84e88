--- Runs `action` once the writer is in normal mode, so that nothing opens under their typing.
---@param action fun()
return function(action)
  local function try()
    if vim.api.nvim_get_mode().mode == 'n' and vim.fn.getcmdwintype() == '' then
      action()
    else
      vim.api.nvim_create_autocmd('ModeChanged', { once = true, callback = vim.schedule_wrap(try) })
    end
  end
  try()
end
