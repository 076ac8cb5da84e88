-- What the tests share: a scratch home, the mock judge, and ways to act and look as a writer does.
local M = {}

local here = vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2)))
local testing = vim.fs.joinpath(here, '../../testing')

--- Only a failing test waits this long. It leaves room for a busy machine.
local PATIENCE_MS = tonumber(vim.env.PATIENCE_MS or 60000)

M.SCRIPT = table.concat(vim.fn.readfile(testing .. '/script.md'), '\n') .. '\n'
M.plugin = vim.fs.dirname(here)
M.messages = {}

--- Waits until `check` gives something, and returns that.
function M.eventually(what, check)
  local result
  local function passes()
    result = check()
    return result and true or false
  end
  assert(vim.wait(PATIENCE_MS, passes, 20), 'timed out waiting for ' .. what)
  return result
end

function M.equal(actual, expected)
  assert(vim.deep_equal(actual, expected), vim.inspect({ actual = actual, expected = expected }))
end

function M.has(text, part)
  return text:find(part, 1, true) ~= nil
end

function M.replaced(text, old, new)
  local result, count = text:gsub(vim.pesc(old), (new:gsub('%%', '%%%%')))
  assert(count == 1, old)
  return result
end

function M.type(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'mtx', false)
end

function M.text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), '\n') .. '\n'
end

function M.read(path)
  return table.concat(vim.fn.readfile(path, 'b'), '\n')
end

function M.write(path, text)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  vim.fn.writefile(vim.split(text, '\n'), path, 'b')
end

function M.go_to(words)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search('\\V' .. words, 'c') > 0, 'not in the buffer: ' .. words)
end

function M.from_cursor()
  return vim.fn.getline('.'):sub(vim.fn.col('.'))
end

function M.status(words)
  M.eventually('the status ' .. words, function()
    return M.has(require('voicegate').statusline(), words)
  end)
end

function M.told(words)
  M.eventually('a message with ' .. words, function()
    return M.has(table.concat(M.messages, '\n'), words)
  end)
end

--- Opens a draft in the current test's folder, and waits until it has been checked.
function M.open(text)
  M.write('draft.md', text or M.SCRIPT)
  vim.cmd.edit('draft.md')
  M.status('Voicegate')
  return vim.api.nvim_get_current_buf()
end

--- The finding whose rule starts with `rule` and whose underline holds `words`.
function M.finding(rule, words, buffer)
  return vim.iter(vim.diagnostic.get(buffer or 0)):find(function(it)
    local ok, lines = pcall(vim.api.nvim_buf_get_text, it.bufnr, it.lnum, it.col, it.end_lnum, it.end_col, {})
    return ok and vim.startswith(it.code, rule) and M.has(table.concat(lines, '\n'), words)
  end)
end

function M.underlined(rule, words, buffer)
  return M.eventually(('%s under "%s"'):format(rule, words), function()
    return M.finding(rule, words, buffer)
  end)
end

function M.not_underlined(rule, words)
  M.eventually(('no %s under "%s"'):format(rule, words), function()
    return not M.finding(rule, words)
  end)
end

--- Presses K on these words, and gives what the float says.
function M.hover(words)
  M.go_to(words)
  M.type('K')
  local float = M.eventually('a hover', function()
    return vim.iter(vim.api.nvim_list_wins()):find(function(window)
      return vim.api.nvim_win_get_config(window).relative ~= ''
    end)
  end)
  local text = M.text(vim.api.nvim_win_get_buf(float))
  vim.api.nvim_win_close(float, true)
  return text
end

--- Presses `gra` on these words, and picks the first action whose title holds `title`.
function M.act(words, title)
  vim.ui.select = function(items, _, choose)
    choose(vim.iter(items):find(function(item)
      return M.has(item.action.title, title)
    end))
  end
  M.go_to(words)
  M.type('gra')
end

function M.audit_appears()
  M.eventually('the audit', function()
    return M.has(M.text(), 'voice_safety:')
  end)
end

function M.report_opens(words)
  M.eventually('the report', function()
    return vim.bo.filetype == 'voicegate-report' and M.has(M.text(), words or '')
  end)
end

--- Answers the server's next question with the choice whose title holds `title`.
function M.choose(title)
  vim.ui.select = function(choices, _, choose)
    choose(vim.iter(choices):find(function(choice)
      return M.has(choice.title, title)
    end))
  end
end

--- Starts the mock judge and chooses it, in a home of the tests' own.
function M.prepare()
  local output = ''
  local mock = vim.system({ 'node', testing .. '/mock-judge.mjs' }, {
    stdin = true,
    stdout = function(_, data)
      output = output .. (data or '')
    end,
  })
  M.judge = vim.json.decode(M.eventually('the mock judge', function()
    return output:match('.*\n')
  end))
  --- 'hold' keeps the judge's answers back until 'release'.
  function M.judge.order(word)
    mock:write(word .. '\n')
  end
  for name in pairs(vim.fn.environ()) do
    if name:find('^VOICEGATE_') or name:find('^XDG_') or name:find('_KEY$')
      or name:upper():find('_PROXY$') then
      vim.env[name] = nil
    end
  end
  vim.env.HOME = vim.fn.tempname()
  -- A download goes to the mock, and only the test of the offer gets one.
  vim.env.HF_ENDPOINT = M.judge.url
  M.offer_made = vim.env.HOME .. '/.local/share/voicegate/meaning-model-offered'
  M.write(M.offer_made, '')
  local judge = { provider = 'openai', baseUrl = M.judge.url, model = 'mock', apiKey = M.judge.key }
  vim.lsp.config('voicegate', { settings = { voicegate = { judge = judge } } })
  vim.notify = function(message)
    table.insert(M.messages, message)
  end
end

return M
