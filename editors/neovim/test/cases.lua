local t = require('support')

local cases = {}

local function test(name, body)
  table.insert(cases, { name, body })
end

local function draft_becomes(expected, buffer)
  t.eventually('the draft to change', function()
    return t.text(buffer) == expected
  end)
end

local function audit_appears()
  t.eventually('the audit', function()
    return t.has(t.text(), 'voice_safety:')
  end)
end

local function report_opens()
  t.eventually('the report', function()
    return vim.bo.filetype == 'voicegate-report'
  end)
end

local function tabs(count)
  t.eventually(count .. ' tabs', function()
    return vim.fn.tabpagenr('$') == count
  end)
end

local CUT, TOOK = 'I cut 12 branches off the old pear tree.', 'I took 12 branches off the old pear tree.'

local function propose()
  t.go_to('I cut')
  t.type('vf.:Voicegate rewrite<CR>')
  tabs(2)
end

test('a squiggle has a hover and a quick fix', function()
  t.open()
  local found = t.underlined('gate1/', 'seamless')
  t.equal(found.end_col - found.col, #'seamless')
  t.status('1 to fix')
  assert(t.has(t.hover('seamless'), 'Gate 1'))
  t.act('seamless', 'smooth')
  draft_becomes(t.replaced(t.SCRIPT, 'seamless', 'smooth'))
  t.not_underlined('gate1/', '')
  t.status('ready for a full run')
end)

test('the full run leaves a note and an audit, which one undo removes', function()
  t.open()
  t.type('GA Or most of it.<Esc>')
  local typed = t.text()
  vim.cmd('Voicegate run')
  audit_appears()
  t.told('Voice-safety')
  assert(not t.finding('audit/stale', ''), 'the run missed what was just typed')
  t.eventually('the fold', function()
    return vim.fn.foldclosed(4) == 4 and vim.fn.getline(vim.fn.foldclosedend(4) + 1) == '---'
  end)
  t.eventually("the judge's note", function()
    return t.has(t.hover('Wait until you see what it did in May.\\$'), 'Say what the tree did')
  end)
  vim.cmd('silent write')
  local saved = t.read('draft.md')
  assert(t.has(saved, '\n  cognitive_depth: true\n') and t.has(saved, '<!--'), saved)
  t.type('u')
  t.equal(t.text(), typed)
end)

test('after a failed Gate 0 the writer can have the rest judged', function()
  t.open(t.SCRIPT .. '\n' .. t.judge.flat .. '\n')
  vim.ui.select = function(choices, _, choose)
    choose(vim.iter(choices):find(function(choice)
      return t.has(choice.title, 'anyway')
    end))
  end
  vim.cmd('Voicegate run')
  t.eventually('the other gates', function()
    return t.has(t.text(), 'cognitive_depth: false') and t.has(t.text(), 'two_beat_present: true')
  end)
end)

test('a full run can be cancelled', function()
  local text = t.SCRIPT .. '\n' .. t.judge.stall .. '\n'
  t.open(text)
  vim.cmd('Voicegate run')
  t.status('judging')
  vim.cmd('Voicegate cancel')
  t.status('1 to fix')
  t.equal(t.text(), text)
end)

test("a report's link follows its passage", function()
  local draft = t.open()
  vim.cmd('Voicegate report')
  report_opens()
  assert(not t.has(t.text(), 'file:'), t.text())
  assert(t.has(t.text(), 'draft.md') and vim.wo.winbar == '')
  vim.api.nvim_buf_set_lines(draft, 6, 6, true, { '', 'It was February.' })
  assert(t.has(vim.wo.winbar, 'The text has changed'))
  t.go_to('seamless')
  t.type('<CR>')
  t.equal(vim.api.nvim_get_current_buf(), draft)
  assert(vim.startswith(t.from_cursor(), 'seamless scar'), t.from_cursor())
end)

test('an outdated report can be renewed', function()
  local draft = t.open()
  vim.cmd('Voicegate report')
  report_opens()
  vim.api.nvim_buf_set_lines(draft, -1, -1, true, { '', 'A revolutionary pear.' })
  t.type('r')
  t.eventually('the new report', function()
    return vim.bo.filetype == 'voicegate-report' and t.has(t.text(), 'revolutionary')
  end)
  t.equal(vim.wo.winbar, '')
end)

test('an accepted rewrite changes its sentence alone', function()
  local draft = t.open()
  propose()
  t.equal(t.text(), t.replaced(t.SCRIPT, CUT, TOOK))
  assert(vim.wo.diff)
  assert(t.has(t.text(vim.fn.tabpagebuflist()[1]), 'Passed.'))
  t.equal(t.text(draft), t.SCRIPT)
  t.type('ga')
  tabs(1)
  draft_becomes(t.replaced(t.SCRIPT, CUT, TOOK))
  t.type('u')
  t.equal(t.text(), t.SCRIPT)
end)

test('a rewrite that shifts the meaning comes with its warning', function()
  t.open()
  t.go_to('winter')
  vim.cmd('Voicegate rewrite')
  tabs(2)
  local verdict = t.text(vim.fn.tabpagebuflist()[1])
  assert(t.has(verdict, 'closely') and t.has(verdict, 'might'), verdict)
  vim.cmd('Voicegate discard')
  tabs(1)
end)

test('a discarded rewrite changes nothing', function()
  t.open()
  for _, way_out in ipairs({ 'q', ':tabclose<CR>' }) do
    propose()
    t.type(way_out)
    tabs(1)
    t.eventually('the command to end', function()
      return vim.tbl_isempty(require('voicegate.server').client().requests)
    end)
    t.equal(t.text(), t.SCRIPT)
  end
end)

test('a rewrite is withdrawn when its passage changes', function()
  local draft = t.open()
  propose()
  vim.api.nvim_buf_set_text(draft, 7, 6, 7, 8, { '13' })
  tabs(1)
  t.equal(t.text(), t.replaced(t.SCRIPT, '12', '13'))
end)

test('a draft from a brief opens in a file of its own', function()
  local brief = t.open(CUT .. '\n')
  vim.cmd('Voicegate draft')
  t.eventually('the new draft', function()
    return t.has(t.text(), TOOK)
  end)
  t.equal(t.text(brief), CUT .. '\n')
end)

test('personas leave notes, which can be cleared', function()
  local draft = t.open()
  vim.cmd('Voicegate personas')
  report_opens()
  assert(t.has(t.text(), 'Say what the tree did.'))
  t.underlined('persona/', 'Saws are quick', draft)
  t.type('q')
  vim.cmd('Voicegate clear')
  t.not_underlined('persona/', '')
end)

test('the voice review opens as a report', function()
  t.open()
  vim.cmd('Voicegate review')
  report_opens()
  assert(t.has(t.text(), 'Saws are quick'))
end)

test('verify marks a figure that changed since the pin', function()
  local draft = t.open()
  vim.cmd('Voicegate pin')
  t.told('inned')
  t.go_to('12 branches')
  t.type('cw21<Esc>')
  vim.cmd('silent write | Voicegate verify pinned')
  report_opens()
  assert(t.has(t.text(), 'FAIL'))
  t.underlined('', '21', draft)
end)

test('safe fixes apply at once, and a word can be allowed', function()
  t.open(t.replaced(t.SCRIPT, 'top alone.', 'top alone!'))
  t.underlined('gate1/', 'seamless')
  t.go_to('seamless')
  vim.cmd('Voicegate allow')
  t.not_underlined('gate1/', 'seamless')
  assert(t.has(t.read('voicegate.toml'), 'seamless'))
  vim.cmd('Voicegate fix')
  draft_becomes(t.SCRIPT)
  t.told('Fixed “!”.')
  vim.cmd('Voicegate more')
  report_opens()
  assert(t.has(t.text(), 'Fixed 1 finding'), t.text())
end)

test('one word in a busy paragraph has a short menu', function()
  t.open(t.SCRIPT .. '\nHere\'s the thing: a revolutionary ladder — a game-changing one! It is seamless!\n')
  t.underlined('gate1/', 'revolutionary')
  local titles
  vim.ui.select = function(items)
    titles = vim.tbl_map(function(item)
      return item.action.title
    end, items)
  end
  t.go_to('revolutionary')
  t.type('gra')
  t.eventually('the menu', function()
    return titles
  end)
  assert(#titles <= 7 and vim.list_contains(titles, 'Ignore “revolutionary” here'), vim.inspect(titles))
end)

test('scaffolding is dimmed, and the writer can call it spoken', function()
  t.open(t.replaced(t.SCRIPT, 'Saws are', '[A revolutionary ladder]\n\nSaws are'))
  local function is_dimmed(words)
    t.go_to(words)
    vim.cmd.redraw()
    return vim.iter(vim.lsp.semantic_tokens.get_at_pos() or {}):any(function(token)
      return token.modifiers.scaffolding
    end)
  end
  t.eventually('the dimming', function()
    return is_dimmed('revolutionary')
  end)
  assert(not is_dimmed('Saws are'))
  t.equal(vim.api.nvim_get_hl(0, { name = '@lsp.typemod.comment.scaffolding' }).link, 'Comment')
  assert(t.has(t.hover('revolutionary'), 'Not checked'))
  t.act('revolutionary', 'This is spoken')
  t.underlined('gate1/', 'revolutionary')
end)

test('the speech opens alone, and a script can be read as prose', function()
  t.open()
  vim.cmd('Voicegate speech')
  report_opens()
  assert(t.has(t.text(), '\nSaws are quick. Trees are slow.\n') and not t.has(t.text(), 'Beat'), t.text())
  t.type('q')
  vim.cmd('Voicegate as prose')
  t.not_underlined('gate1/', '')
  assert(t.has(t.text(), 'voicegate: prose'))
end)

test('the overview opens each script by its link, and can be saved as a page', function()
  t.write('videos/pear tree.md', t.SCRIPT)
  vim.cmd('Voicegate status')
  report_opens()
  assert(t.has(t.text(), 'banned words'), t.text())
  t.go_to('The old pear tree')
  t.type('<CR>')
  t.equal(t.text(), t.SCRIPT)
  t.underlined('gate1/', 'seamless')
  vim.cmd('Voicegate page all.html')
  t.told('Saved 1 script')
  assert(t.has(t.read('all.html'), 'The old pear tree'))
end)

test('the guidance is copied, with no draft open', function()
  t.write('voicegate.toml', "words.banned = ['secateurs']")
  vim.cmd('Voicegate guidance')
  t.told('Copied')
  assert(t.has(vim.fn.getreg(vim.fn.has('clipboard') == 1 and '+' or '"'), 'secateurs'))
end)

test('a broken config shows in the status, and stops the full run', function()
  t.open()
  t.write('voicegate.toml', 'tier = strict')
  t.status('the settings cannot be read')
  vim.cmd('Voicegate run')
  t.told('Nothing was run')
  t.equal(t.text(), t.SCRIPT)
  t.write('voicegate.toml', '')
  t.status('1 to fix')
end)

test('a profile is built from samples, and takes a correction', function()
  for number = 1, 5 do
    local lines = {}
    for day = 1, 30 do
      lines[day] = ('On day %d of year %d I walked down to the orchard, and it rained.'):format(day, number)
    end
    t.write(('my posts/%d.md'):format(number), table.concat(lines, '\n'))
  end
  t.open('The orchard stands as a testament to her patience.\n')
  vim.cmd([[Voicegate profile my\ posts]])
  t.told('5 samples')
  t.underlined('tell/', 'testament')
  t.go_to('testament')
  vim.cmd('Voicegate mine')
  t.not_underlined('tell/', 'testament')
  assert(t.has(t.read('Voice_Profile.md'), 'testament'))
end)

test('a writer with no samples gets the interview', function()
  vim.cmd('Voicegate interview')
  t.eventually('the questions', function()
    return vim.fn.expand('%:t') == 'Voice_Profile.md' and t.has(t.text(), '?')
  end)
end)

test('the judge can be checked', function()
  t.open()
  vim.cmd('Voicegate judge')
  t.told('mock')
  t.equal(#t.messages, 1)
end)

test('a new buffer is checked once it has a name', function()
  vim.cmd('enew | set filetype=markdown')
  vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(t.SCRIPT, '\n'))
  vim.cmd('Voicegate run')
  t.told('Save this draft')
  vim.cmd('silent write new.md')
  t.underlined('gate1/', 'seamless')
end)

test('subcommands complete, and a slip is named', function()
  t.equal(vim.fn.getcompletion('Voicegate re', 'cmdline'), { 'report', 'review', 'rewrite' })
  t.equal(vim.fn.getcompletion('Voicegate verify p', 'cmdline'), { 'pinned' })
  vim.cmd('Voicegate rnu')
  t.told('no "rnu"')
  vim.cmd('Voicegate run froce')
  t.told('force or fresh')
end)

test('the health check and the commands name a missing program', function()
  local function health()
    vim.cmd('silent checkhealth voicegate')
    return t.eventually('the health report', function()
      return t.has(t.text(), ':Voicegate judge') and t.text()
    end)
  end
  assert(health():find('OK voicegate %d'))
  vim.cmd('bwipeout!')
  local path = vim.env.PATH
  vim.env.PATH = vim.fn.getcwd()
  vim.cmd('Voicegate run')
  local without = health()
  vim.env.PATH = path
  t.told('cannot find the program')
  assert(t.has(without, 'was not found'))
end)

test('the help file has sound tags, and names every subcommand', function()
  local help = t.read(t.plugin .. '/doc/voicegate.txt')
  t.write('doc/voicegate.txt', help)
  vim.cmd.helptags('doc')
  assert(t.has(t.read('doc/tags'), 'voicegate-install'))
  for _, name in ipairs(vim.fn.getcompletion('Voicegate ', 'cmdline')) do
    assert(help:find('Voicegate %[?' .. name), name)
  end
end)

test('markdown is rendered, and what was escaped stays as written', function()
  local lines = require('voicegate.render')(table.concat({
    '## Notes',
    '- **[2 \\* 3 \\[sic\\]](file:///a%20b.md#L3,4)** \\[no\\](link)',
    '| Gate | State |',
    '|---|---|',
    '| Größe \\| 1 | `ok` |',
  }, '\n'))
  local texts = vim.tbl_map(function(line)
    return line.text
  end, lines)
  t.equal(texts, { 'Notes', '• 2 * 3 [sic] [no](link)', 'Gate       State', 'Größe | 1  ok', '' })
  t.equal(lines[2].links, { { from = #'• ', uri = 'file:///a%20b.md', line = 3, column = 4 } })
end)

test('a wide table becomes a list', function()
  local why = ('word '):rep(20) .. 'end'
  local lines = require('voicegate.render')('| A | B | C |\n|---|---|---|\n| Texture | | ' .. why .. ' |')
  t.equal(lines[1].text, '• Texture · ' .. why)
end)

return cases
