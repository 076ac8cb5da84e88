-- A writer who saves, types and changes files while voicegate works.
local t = require('support')

local cases = {}

local function test(name, body)
  table.insert(cases, { name, body })
end

local function replace(old, new)
  t.go_to(old)
  local row, byte = vim.fn.line('.') - 1, vim.fn.col('.') - 1
  vim.api.nvim_buf_set_text(0, row, byte, row, byte + #old, { new })
end

test('neither a space nor the audit hides a changed figure, whose mark goes when it is restored', function()
  t.open()
  replace('12 branches', '15 branches')
  vim.cmd('silent write | Voicegate run')
  t.audit_appears()
  t.type('GA <Esc>')
  vim.cmd('Voicegate verify')
  t.report_opens('FAIL')
  assert(t.has(t.text(), 'the version that you opened'), t.text())
  t.type('q')
  t.underlined('voice/', '15')
  replace('15 branches', '12 branches')
  t.not_underlined('voice/', '')
end)

test('the profile goes where the config says, and a few words are no success', function()
  t.write('voicegate.toml', 'profile = "voice"\n')
  t.write('note.md', 'I walked down to the orchard, and it rained.\n')
  t.open()
  vim.cmd('Voicegate profile note.md')
  t.told('too little to learn your voice')
  t.equal(vim.fn.glob('**/Voice_Profile.md'), 'voice/Voice_Profile.md')
end)

test('the interview opens at its first question', function()
  t.write('Voice_Profile.md', ('I write short.\n\n'):rep(100))
  vim.cmd('Voicegate interview')
  t.eventually('the first question', function()
    return t.has(vim.fn.getline(vim.fn.line('.') - 1), 'Why should anyone believe you')
  end)
end)

test('an unanswered interview is no profile', function()
  local draft = t.open()
  vim.cmd('Voicegate interview')
  t.eventually('the questions', function()
    return vim.fn.expand('%:t') == 'Voice_Profile.md'
  end)
  vim.api.nvim_set_current_buf(draft)
  vim.cmd('Voicegate review')
  t.report_opens('profile-less')
end)

test('the open overview follows a save, and the page has unsaved edits and says so', function()
  local draft = t.open(t.replaced(t.SCRIPT, 'seamless', 'pale'))
  vim.cmd('Voicegate status')
  t.report_opens('none')
  local window = vim.api.nvim_get_current_win()
  vim.cmd.wincmd('p')
  replace('pale', 'seamless')
  vim.cmd('silent write')
  t.eventually('the new overview', function()
    return t.has(t.text(vim.api.nvim_win_get_buf(window)), 'banned words')
  end)
  t.equal(vim.api.nvim_get_current_buf(), draft)
  replace('winter', 'spring')
  vim.cmd('Voicegate page all.html')
  t.told('unsaved edits of draft.md')
  assert(t.has(t.read('all.html'), 'Next spring'))
end)

test('the overview can have the posts, keeps them, and is saved with them', function()
  t.open('# Plums\n\nThey came late.\n')
  vim.cmd('Voicegate posts')
  t.report_opens('Plums')
  vim.cmd.wincmd('p')
  replace('Plums', 'Damsons')
  vim.cmd('silent write | Voicegate page all.html posts')
  t.told('1 post')
  assert(t.has(t.read('all.html'), 'They came late'))
  vim.cmd.wincmd('p')
  t.report_opens('Damsons')
end)

test('a run that ends with its buffer says so', function()
  t.open(t.SCRIPT .. '\n' .. t.judge.stall .. '\n')
  vim.cmd('Voicegate run')
  t.status('judging')
  vim.cmd.bdelete()
  t.told('cancelled, as draft.md was closed')
end)

test("a review's links allow for what was typed meanwhile", function()
  local draft = t.open('It was March.\n\nSaws are quick. Trees are slow.\n')
  t.judge.order('hold')
  vim.cmd('Voicegate review')
  t.type('ggOFirst.<CR><CR><Esc>GIOh. <Esc>')
  vim.wait(200)
  t.judge.order('release')
  t.report_opens()
  t.go_to('Line 3')
  t.type('<CR>')
  t.equal({ vim.api.nvim_get_current_buf(), t.from_cursor() }, { draft, 'Saws are quick. Trees are slow.' })
end)

test('fast typing does not keep the audit from being written, once', function()
  local draft, typed = t.open(t.replaced(t.SCRIPT, 'winter', 'autumn')), 0
  local function type_on()
    typed = typed + 1
    vim.api.nvim_buf_set_text(draft, -1, 0, -1, 0, { 'a' })
  end
  -- A key follows each edit of the server's at once.
  vim.api.nvim_buf_attach(draft, false, {
    on_lines = function(_, _, _, first)
      if first < vim.api.nvim_buf_line_count(draft) - 1 then
        vim.schedule(type_on)
      end
    end,
  })
  vim.cmd('Voicegate run')
  type_on()
  t.told('Voice-safety')
  t.equal({ #t.messages, #vim.split(t.text(), 'voice_safety:') }, { 1, 2 })
  assert(t.has(t.text(), ('a'):rep(typed) .. 'Next'))
end)

test('a run that is not judged says why', function()
  t.open(t.replaced(t.SCRIPT, 'winter', 'year'))
  local client = require('voicegate.server').client()
  client.settings = vim.deepcopy(client.settings)
  client.settings.voicegate.judge.apiKey = 'stale'
  client:notify('workspace/didChangeConfiguration', { settings = client.settings })
  vim.cmd('Voicegate run')
  t.told('wrong key')
end)

test('the speech and the full run offer to read prose, or its folder, as scripts', function()
  local words = 'I cut a branch. Saws are quick. Trees are slow.\n'
  t.open(words)
  t.choose('this file')
  vim.cmd('Voicegate speech')
  t.report_opens('I cut a branch.')
  t.type('q')
  assert(t.has(t.text(), 'voicegate: script'))
  t.write('reels [old]/a.md', words)
  vim.cmd.edit(vim.fn.fnameescape('reels [old]/a.md'))
  t.status('nothing found')
  t.choose('whole folder')
  vim.cmd('Voicegate run')
  t.audit_appears()
  assert(not t.has(t.text(), 'voicegate: script') and not t.has(table.concat(t.messages), '--as'))
end)

return cases
