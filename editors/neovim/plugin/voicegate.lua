if vim.g.loaded_voicegate then
  return
end
vim.g.loaded_voicegate = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('voicegate needs Neovim 0.11 or later.', vim.log.levels.WARN)
  return
end

vim.lsp.enable('voicegate')

vim.api.nvim_create_user_command('Voicegate', function(call)
  require('voicegate.commands').run(call)
end, {
  desc = 'Check, review or rewrite this draft',
  nargs = '*',
  range = true,
  complete = function(lead, line, cursor)
    return require('voicegate.commands').complete(lead, line:sub(1, cursor))
  end,
})

vim.api.nvim_create_autocmd('BufWritePost', {
  desc = 'Start checking a new draft once it has a name',
  group = vim.api.nvim_create_augroup('voicegate', {}),
  callback = function(event)
    if vim.b[event.buf].voicegate_unnamed then
      vim.lsp.enable('voicegate')
    end
  end,
})
