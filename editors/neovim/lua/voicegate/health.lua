-- :checkhealth voicegate. It sends nothing to a judge.
local server = require('voicegate.server')

local M = {}

---@param program string
local function check_program(program)
  if vim.fn.executable(program) == 0 then
    return vim.health.error(('The program "%s" was not found.'):format(program), ':help voicegate-install')
  end
  local version = vim.system({ program, '--version' }, { text = true }):wait(10000).stdout or ''
  if vim.startswith(version, 'voicegate ') then
    vim.health.ok(('%s, at %s'):format(vim.trim(version), vim.fn.exepath(program)))
  else
    vim.health.error(('"%s" is not the voicegate program.'):format(program), ':help voicegate-install')
  end
end

function M.check()
  vim.health.start('voicegate')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('voicegate needs Neovim 0.11 or later.')
  end
  local program = server.program()
  if program then
    check_program(program)
  end
  local clients = vim.lsp.get_clients({ name = 'voicegate' })
  for _, client in ipairs(clients) do
    local count = vim.tbl_count(client.attached_buffers)
    vim.health.ok(('Checking %d open file(s) in %s'):format(count, client.root_dir or 'no project'))
  end
  if #clients == 0 then
    vim.health.info('Not running. It starts when you open a markdown file.')
  end
  vim.health.info('To see whether your judge answers, run `:Voicegate judge` in a draft.')
end

return M
