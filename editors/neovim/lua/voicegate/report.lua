-- A report beside the draft. Its links follow their passages through edits.
local idle = require('voicegate.idle')
local render = require('voicegate.render')
local scratch = require('voicegate.scratch')
local server = require('voicegate.server')

local M = {}

local namespace = vim.api.nvim_create_namespace('voicegate.report')

---@class voicegate.Report
---@field uri string of a draft, or of a folder
---@field title string
---@field markdown string
---@field version? integer
---@field renew? string
---@field renewWith? boolean[]

---@type integer? the buffer of the report on show
local shown

---@type voicegate.Report|{ uri: string }|nil what the last message left out
local more

---@param uri string
---@return boolean
local function is_folder(uri)
  return vim.fn.isdirectory(vim.uri_to_fname(uri)) == 1
end

--- Puts a mark on the passage that a link names.
---@param draft integer
---@param link voicegate.Link
---@return integer
local function mark(draft, link)
  local row = math.max(1, math.min(link.line, vim.api.nvim_buf_line_count(draft))) - 1
  local text = vim.api.nvim_buf_get_lines(draft, row, row + 1, true)[1]
  local byte = vim.str_byteindex(text, 'utf-32', math.max(link.column - 1, 0), false)
  return vim.api.nvim_buf_set_extmark(draft, namespace, row, byte, {})
end

--- Jumps by the link at or before the cursor, else by the line's first.
---@param links voicegate.Link[] those of the cursor's line
---@param marks table<voicegate.Link, integer> for links into the report's own draft
local function jump(links, marks)
  local link = vim.iter(links):rfind(function(it)
    return it.from < vim.fn.col('.')
  end) or links[1]
  if not link then
    return
  end
  local draft, row, byte = vim.uri_to_bufnr(link.uri), link.line - 1, 0
  if marks[link] and vim.api.nvim_buf_is_loaded(draft) then
    local place = vim.api.nvim_buf_get_extmark_by_id(draft, namespace, marks[link], {})
    row, byte = place[1] or row, place[2] or byte
  end
  vim.bo[draft].buflisted = true
  if vim.fn.win_gotoid(vim.fn.bufwinid(draft)) == 0 then
    vim.cmd((marks[link] and 'vertical ' or '') .. 'leftabove sbuffer ' .. draft)
  end
  vim.cmd("normal! m'")
  vim.fn.cursor(row + 1, byte + 1)
  vim.cmd('normal! zv')
end

---@param report voicegate.Report
local function renew(report)
  local name = report.renew:gsub('^voicegate%.', '')
  if is_folder(report.uri) then
    server.execute_anywhere(name, { report.uri, unpack(report.renewWith or {}) })
  else
    server.execute(name, { report.uri }, nil, vim.uri_to_bufnr(report.uri))
  end
end

--- Says so above the report, once its draft is no longer the text that it is about.
---@param report voicegate.Report
---@param draft integer
---@param window integer
local function watch_draft(report, draft, window)
  local buffer, tick = shown, report.version and vim.lsp.util.buf_versions[draft]
  local function outdate()
    if buffer == shown and vim.api.nvim_win_is_valid(window) then
      local how = report.renew and '    r: update it' or ''
      vim.wo[window][0].winbar = '%#WarningMsg#The text has changed since this report.' .. how
    end
    return true
  end
  if tick ~= report.version then
    outdate()
  else
    vim.api.nvim_buf_attach(draft, false, { on_lines = outdate })
  end
end

--- Renews a folder's report whenever a file may have changed, for as long as it is on show.
---@param report voicegate.Report
local function watch_folder(report)
  local buffer = shown
  vim.api.nvim_create_autocmd({ 'BufWritePost', 'FocusGained' }, {
    group = vim.api.nvim_create_augroup('voicegate.report', {}),
    callback = function()
      if vim.api.nvim_buf_is_valid(buffer) then
        renew(report)
      end
    end,
  })
end

--- Gives the window of a new report's buffer. A renewed overview stays where it is, and takes no focus.
---@param buffer integer
---@param report voicegate.Report
---@param is_beside boolean
---@return integer
local function place(buffer, report, is_beside)
  local old = shown and vim.api.nvim_buf_is_valid(shown) and shown
  local window = old and vim.b[old].voicegate_folder == report.uri and vim.fn.win_findbuf(old)[1]
  shown = buffer
  if window then
    local view = vim.api.nvim_win_call(window, vim.fn.winsaveview)
    vim.api.nvim_win_set_buf(window, buffer)
    vim.api.nvim_win_call(window, function()
      vim.fn.winrestview(view)
    end)
    return window
  end
  if old then
    vim.api.nvim_buf_delete(old, { force = true })
  end
  return vim.api.nvim_open_win(buffer, true, { split = is_beside and 'right' or 'below', win = -1 })
end

--- Marks the passages at once, so that they follow what is typed until the report can open.
---@param report voicegate.Report
function M.show(report)
  local draft = not is_folder(report.uri) and vim.uri_to_bufnr(report.uri) or nil
  if draft and not vim.api.nvim_buf_is_loaded(draft) then
    return
  end
  -- The table of a whole folder needs all the width there is.
  local is_beside = draft ~= nil and vim.o.columns >= 140
  local lines = render(report.markdown, is_beside and vim.o.columns / 2 or vim.o.columns)
  local marks, texts = {}, vim.tbl_map(function(line)
    return line.text
  end, lines)
  local buffer = scratch(texts, {
    q = '<Cmd>quit<CR>',
    r = report.renew and function()
      renew(report)
    end,
    ['<CR>'] = function()
      jump(lines[vim.fn.line('.')].links, marks)
    end,
  })
  if draft then
    vim.api.nvim_buf_clear_namespace(draft, namespace, 0, -1)
  end
  for row, line in ipairs(lines) do
    for _, link in ipairs(line.links) do
      marks[link] = draft and mark(draft, link)
    end
    for _, style in ipairs(line.styles) do
      local look = { end_col = style.to, hl_group = style.group }
      vim.api.nvim_buf_set_extmark(buffer, namespace, row - 1, style.from, look)
    end
  end
  idle(function()
    local window = place(buffer, report, is_beside)
    local title = ('%s: %s'):format(report.title, vim.fs.basename(vim.uri_to_fname(report.uri)))
    vim.api.nvim_win_call(window, function()
      vim.cmd('setlocal wrap linebreak breakindent nonumber norelativenumber nospell')
      vim.wo[0][0].statusline = title:gsub('%%', '%%%%') .. '%=Enter: go there    q: close'
      vim.bo.filetype = 'voicegate-report'
    end)
    if draft then
      watch_draft(report, draft, window)
    elseif report.renew then
      vim.b[buffer].voicegate_folder = report.uri
      watch_folder(report)
    end
  end)
end

--- Keeps what a message left out, for `:Voicegate more`.
---@param rest voicegate.Report|{ uri: string }|nil
function M.offer(rest)
  more = rest
end

function M.more()
  if not more then
    server.notify('The last message said it all.')
  elseif more.markdown then
    M.show(more)
  else
    renew({ uri = more.uri, renew = 'report' })
  end
end

return M
