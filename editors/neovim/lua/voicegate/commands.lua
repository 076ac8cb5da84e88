-- The subcommands of :Voicegate. Each gathers its arguments and hands over to the server.
local proposal = require('voicegate.proposal')
local report = require('voicegate.report')
local server = require('voicegate.server')

local M = {}

---@class voicegate.Subcommand
---@field run fun(words: string[], call: table)
---@field takes? string[]|'files'|'text' the words that may follow it

---@param name string
---@param ... any the arguments after the buffer's URI
local function on_draft(name, ...)
  server.execute(name, { vim.uri_from_bufnr(0), ... })
end

---@param name string
---@return voicegate.Subcommand
local function plain(name)
  return {
    run = function()
      on_draft(name)
    end,
  }
end

---@param path string
---@return string
local function uri_of(path)
  return vim.uri_from_fname(vim.fs.normalize(vim.fs.abspath(path)))
end

--- The URI of the current draft's project, else of the current directory.
---@return string
local function project()
  local client = server.client()
  return uri_of(client and client.root_dir or vim.fn.getcwd())
end

---@param posts boolean
---@return voicegate.Subcommand
local function overview(posts)
  return {
    takes = 'files',
    run = function(paths)
      server.execute_anywhere('overview', { paths[1] and uri_of(paths[1]) or project(), posts })
    end,
  }
end

---@param row integer from 0
---@param byte integer from 0; past the line's end means its end
---@return lsp.Position
local function position(row, byte)
  local line = vim.api.nvim_buf_get_lines(0, row, row + 1, true)[1]
  local client = server.client()
  local encoding = client and client.offset_encoding or 'utf-16'
  return { line = row, character = vim.str_utfindex(line, encoding, math.min(byte, #line)) }
end

--- The visual selection or the lines that the command was given, else the cursor.
---@param call table
---@return lsp.Range
local function range_of(call)
  if call.range == 0 then
    local cursor = position(vim.fn.line('.') - 1, vim.fn.col('.') - 1)
    return { start = cursor, ['end'] = cursor }
  end
  local from, to = 0, math.huge
  -- A command is told only its lines, so the marks have to say whether it came from a selection.
  if vim.fn.visualmode() == 'v' and vim.fn.line("'<") == call.line1 and vim.fn.line("'>") == call.line2 then
    local last = vim.fn.col("'>") - 1
    local character = vim.fn.matchstr(vim.fn.getline(call.line2), '.', last)
    from, to = vim.fn.col("'<") - 1, last + (vim.o.selection == 'exclusive' and 0 or #character)
  end
  return { start = position(call.line1 - 1, from), ['end'] = position(call.line2 - 1, to) }
end

---@return vim.Diagnostic?
local function tell_at_cursor()
  local row, byte = vim.fn.line('.') - 1, vim.fn.col('.') - 1
  return vim.iter(vim.diagnostic.get(0, { lnum = row })):find(function(found)
    local family = tostring(found.code):match('^%w+')
    return (family == 'tell' or family == 'voice')
      and (found.lnum < row or found.col <= byte)
      and (found.end_lnum > row or found.end_col > byte)
  end)
end

--- Offers the passages that have `words`, and puts the chosen one after the cursor.
---@param words string
local function insert_quote(words)
  local uri, row = vim.uri_from_bufnr(0), vim.fn.line('.') - 1
  local byte = vim.fn.col('.') - 1
  local place = position(row, byte + #vim.fn.matchstr(vim.fn.getline('.'), [[\k\+\|.]], byte))
  server.execute('findQuote', { uri, words }, function(answer)
    if not answer.quotes then
      return
    end
    vim.ui.select(answer.quotes, {
      prompt = 'Insert a quote',
      format_item = function(quote)
        return ('%s (%s)'):format(quote.excerpt, quote.citation)
      end,
    }, function(quote)
      if quote then
        server.execute('insertQuote', { uri, { start = place, ['end'] = place }, quote })
      end
    end)
  end)
end

---@param samples string[] their URIs; with none, the interview opens
local function build_profile(samples)
  server.execute_anywhere('buildProfile', { uri_of('.'), samples, server.client() and vim.uri_from_bufnr(0) })
end

---@type table<string, voicegate.Subcommand>
local SUBCOMMANDS = {
  run = {
    takes = { 'force', 'fresh' },
    run = function(words)
      local force, fresh = vim.list_contains(words, 'force'), vim.list_contains(words, 'fresh')
      on_draft('runFull', { force = force, fresh = fresh })
    end,
  },
  cancel = { run = server.cancel },
  report = plain('report'),
  more = { run = report.more },
  speech = plain('speech'),
  quote = {
    takes = 'text',
    run = function(words, call)
      if #words > 0 then
        insert_quote(table.concat(words, ' '))
      elseif call.range > 0 then
        on_draft('insertQuote', range_of(call))
      else
        server.notify('Give some words of the passage, as in :Voicegate quote cold shelf')
      end
    end,
  },
  as = {
    takes = { 'script', 'prose' },
    run = function(words)
      on_draft('readAs', words[1])
    end,
  },
  interview = {
    run = function()
      build_profile({})
    end,
  },
  status = overview(false),
  posts = overview(true),
  page = {
    takes = 'files',
    run = function(words)
      local posts = words[2] == 'posts'
      if #words ~= (posts and 2 or 1) then
        return server.notify('Name the file to write, as in :Voicegate page scripts.html [posts]')
      end
      server.execute_anywhere('saveOverview', { project(), uri_of(words[1]), posts })
    end,
  },
  guidance = {
    run = function()
      local place = server.client() and vim.uri_from_bufnr(0) or project()
      server.execute_anywhere('guidance', { place }, function(answer)
        if answer.report then
          vim.fn.setreg(vim.fn.has('clipboard') == 1 and '+' or '"', answer.report)
          server.notify('Copied. Paste it into your chat before you ask for a draft.')
        end
      end)
    end,
  },
  review = {
    takes = { 'apply' },
    run = function(words)
      on_draft(words[1] and 'applyReview' or 'review')
    end,
  },
  personas = {
    takes = 'text',
    run = function(names)
      on_draft('personaReview', names[1] and names)
    end,
  },
  pin = plain('pinBaseline'),
  clear = plain('clearNotes'),
  verify = {
    takes = { 'pinned', 'saved', 'opened', 'git' },
    run = function(words)
      on_draft('verify', words[1] and { against = words[1] })
    end,
  },
  rewrite = {
    takes = { 'voice' },
    run = function(words, call)
      on_draft('rewrite', range_of(call), words[1] and { voice = true })
    end,
  },
  draft = {
    run = function(_, call)
      on_draft('draft', call.range > 0 and range_of(call) or nil)
    end,
  },
  accept = { run = proposal.accept },
  discard = { run = proposal.discard },
  fix = plain('fixAll'),
  allow = {
    takes = 'text',
    run = function(words)
      on_draft('allowWord', words[1] and table.concat(words, ' ') or vim.fn.expand('<cword>'))
    end,
  },
  mine = {
    run = function()
      local found = tell_at_cursor()
      if not found then
        return server.notify('Put the cursor on a phrase that is underlined as unlike you.')
      end
      local range = { start = position(found.lnum, found.col) }
      range['end'] = position(found.end_lnum, found.end_col)
      on_draft('thatIsMe', range, found.code)
    end,
  },
  profile = {
    takes = 'files',
    run = function(paths)
      if #paths == 0 then
        return server.notify('Name a folder of your own writing, as in :Voicegate profile posts/')
      end
      local samples = {}
      for _, path in ipairs(paths) do
        local matches = vim.uv.fs_stat(path) and {} or vim.fn.glob(path, true, true)
        for _, sample in ipairs(#matches > 0 and matches or { path }) do
          table.insert(samples, uri_of(sample))
        end
      end
      build_profile(samples)
    end,
  },
  model = {
    run = function()
      server.execute_anywhere('fetchModel', {})
    end,
  },
  judge = {
    run = function()
      server.execute_anywhere('checkJudge', {}, function(answer)
        server.notify(answer.summary or answer.error, not answer.ok and vim.log.levels.ERROR or nil)
      end)
    end,
  },
}

local NAMES = vim.tbl_keys(SUBCOMMANDS)
table.sort(NAMES)

---@param call table what Neovim passes to a user command
function M.run(call)
  local name, words = call.fargs[1] or 'report', vim.list_slice(call.fargs, 2)
  local subcommand = SUBCOMMANDS[name]
  if not subcommand then
    local message = ('Voicegate has no "%s". It has: %s.'):format(name, table.concat(NAMES, ', '))
    return server.notify(message, vim.log.levels.ERROR)
  end
  local takes = subcommand.takes or {}
  for _, word in ipairs(words) do
    if type(takes) == 'table' and not vim.list_contains(takes, word) then
      local allowed = #takes > 0 and table.concat(takes, ' or ') or 'nothing more'
      local message = (':Voicegate %s takes %s, not "%s".'):format(name, allowed, word)
      return server.notify(message, vim.log.levels.ERROR)
    end
  end
  subcommand.run(words, call)
end

---@param lead string the word being typed
---@param line string the command line up to the cursor
---@return string[]
function M.complete(lead, line)
  local name = line:match('V%a*%s+(%S+)%s')
  local choices = name and vim.tbl_get(SUBCOMMANDS, name, 'takes') or not name and NAMES
  if choices == 'files' then
    return vim.tbl_map(vim.fn.fnameescape, vim.fn.getcompletion(lead, 'file'))
  end
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, type(choices) == 'table' and choices or {})
end

return M
