-- Drives the plugin in real Neovim, with `voicegate` and `node` on PATH. From editors/neovim:
--
--   nvim --clean -n --headless --cmd 'set runtimepath^=.' -l test/run.lua [words of a test's name]
package.path = vim.fs.dirname(vim.fs.abspath(arg[0])) .. '/?.lua;' .. package.path
local t = require('support')

-- The tests change folder, which a relative entry would not survive.
vim.opt.runtimepath:prepend(t.plugin)
t.prepare()

local passed, failed = 0, 0
for _, case in ipairs(vim.list_extend(require('cases'), require('everyday'))) do
  local name, body = unpack(case)
  if t.has(name, arg[1] or '') then
    local folder = vim.fn.tempname()
    t.write(folder .. '/voicegate.toml', '')
    vim.fn.chdir(folder)
    t.messages = {}
    local ok, failure = xpcall(body, debug.traceback)
    -- An error in a callback is only printed, and would otherwise pass unseen.
    if ok and vim.v.errmsg ~= '' then
      ok, failure = false, vim.v.errmsg
    end
    if ok then
      passed = passed + 1
      io.write('\nok   ', name, '\n')
    else
      failed = failed + 1
      io.write('\nFAIL ', name, '\n', failure, '\n', t.text(), vim.inspect(t.messages), '\n')
    end
    t.judge.order('release')
    vim.cmd('silent! %bwipeout!')
    for _, client in ipairs(vim.lsp.get_clients()) do
      client:stop()
    end
    t.eventually('the server to end', function()
      return #vim.lsp.get_clients() == 0
    end)
    vim.v.errmsg = ''
  end
end

io.write(('\nneovim: %d passed, %d failed\n'):format(passed, failed))
os.exit((failed > 0 or passed == 0) and 1 or 0, true)
