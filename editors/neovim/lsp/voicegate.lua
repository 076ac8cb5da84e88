---@type vim.lsp.Config
return {
  cmd = { 'voicegate', 'lsp' },
  filetypes = { 'markdown', 'markdown.mdx', 'mdx', 'quarto' },
  capabilities = { experimental = { voicegate = { reports = true, proposals = true } } },

  -- Neovim cannot tell unnamed buffers apart by URI, and a git plugin's old versions are no drafts.
  root_dir = function(buffer, start)
    local name = vim.api.nvim_buf_get_name(buffer)
    vim.b[buffer].voicegate_unnamed = name == '' or nil
    if name ~= '' and not name:find('^%a[%w+.-]*://') then
      start(vim.fs.root(buffer, { 'voicegate.toml', '.git' }))
    end
  end,

  -- The server folds only the audit. A set-up that prefers a server's folds would lose the headings'.
  on_init = function(client)
    client.server_capabilities.foldingRangeProvider = nil
  end,

  on_attach = function(_, buffer)
    require('voicegate.buffer').attach(buffer)
  end,

  on_exit = vim.schedule_wrap(function(_, _, client_id)
    require('voicegate.proposal').withdraw(client_id)
  end),

  handlers = {
    ['voicegate/showReport'] = function(_, report)
      require('voicegate.report').show(report)
    end,
    ['voicegate/showProposal'] = function(_, proposal, context)
      return { accepted = require('voicegate.proposal').offer(proposal, context.client_id) }
    end,
    ['voicegate/withdrawProposal'] = function(_, params, context)
      require('voicegate.proposal').withdraw(context.client_id, params.id)
    end,
    ['workspace/applyEdit'] = function(...)
      return require('voicegate.buffer').apply_edit(...)
    end,
    -- Neovim's own handler fails when the cursor is on no word, as in a new, empty buffer.
    ['window/showDocument'] = function(_, params)
      require('voicegate.idle')(function()
        vim.cmd('hide drop ' .. vim.fn.fnameescape(vim.uri_to_fname(params.uri)))
        vim.cmd.checktime('%')
        if params.selection then
          vim.fn.cursor(params.selection.start.line + 1, 1)
          vim.cmd('normal! zvzz')
        end
      end)
      return { success = true }
    end,
    ['window/showMessageRequest'] = function(...)
      local request = coroutine.running()
      require('voicegate.idle')(vim.schedule_wrap(function()
        coroutine.resume(request)
      end))
      coroutine.yield()
      return vim.lsp.handlers['window/showMessageRequest'](...)
    end,
    ['window/showMessage'] = function(_, params)
      local levels = { vim.log.levels.ERROR, vim.log.levels.WARN }
      require('voicegate.idle')(function()
        require('voicegate.report').offer(params.more)
        local hint = params.more and ' (:Voicegate more)' or ''
        require('voicegate.server').notify(params.message .. hint, levels[params.type])
      end)
    end,
  },
}
