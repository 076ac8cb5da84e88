-- A report beside the draft. Its links follow their passages through edits.
local idle = require('voicegate.idle')
local render = require('voicegate.render')
local scratch = require('voicegate.scratch')

local M = {}

local namespace = vim.api.nvim_create_namespace('voicegate.report')

---@type integer? the buffer of the report on show
local shown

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
---@param draft integer
---@param links voicegate.Link[] those of the cursor's line
---@param marks table<voicegate.Link, integer>
local function jump(draft, links, marks)
  local link = vim.iter(links):rfind(function(it)
    return it.from < vim.fn.col('.')
  end) or links[1]
  if not link or not vim.api.nvim_buf_is_loaded(draft) then
    return
  end
  local row, byte = unpack(vim.api.nvim_buf_get_extmark_by_id(draft, namespace, marks[link], {}))
  if vim.fn.win_gotoid(vim.fn.bufwinid(draft)) == 0 then
    vim.api.nvim_open_win(draft, true, { split = 'left' })
  end
  vim.cmd("normal! m'")
  vim.fn.cursor(row + 1, byte + 1)
  vim.cmd('normal! zv')
end

---@param report { uri: string, title: string, markdown: string }
local function open(report)
  local draft = vim.uri_to_bufnr(report.uri)
  if not vim.api.nvim_buf_is_loaded(draft) then
    return
  end
  if shown and vim.api.nvim_buf_is_valid(shown) then
    vim.api.nvim_buf_delete(shown, { force = true })
  end
  vim.api.nvim_buf_clear_namespace(draft, namespace, 0, -1)

  local lines, marks = render(report.markdown), {}
  local texts = vim.tbl_map(function(line)
    return line.text
  end, lines)
  shown = scratch(texts, {
    q = '<Cmd>quit<CR>',
    ['<CR>'] = function()
      jump(draft, lines[vim.fn.line('.')].links, marks)
    end,
  })
  for row, line in ipairs(lines) do
    for _, link in ipairs(line.links) do
      marks[link] = mark(draft, link)
    end
    for _, style in ipairs(line.styles) do
      local look = { end_col = style.to, hl_group = style.group }
      vim.api.nvim_buf_set_extmark(shown, namespace, row - 1, style.from, look)
    end
  end
  vim.api.nvim_open_win(shown, true, { split = vim.o.columns >= 140 and 'right' or 'below', win = -1 })
  vim.cmd('setlocal wrap linebreak breakindent nonumber norelativenumber nospell')
  vim.wo[0][0].statusline = report.title:gsub('%%', '%%%%') .. '%=Enter: go to the passage    q: close'
  vim.bo.filetype = 'voicegate-report'
end

---@param report { uri: string, title: string, markdown: string }
function M.show(report)
  idle(function()
    open(report)
  end)
end

return M
