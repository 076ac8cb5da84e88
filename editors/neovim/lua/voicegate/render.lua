-- Turns a report's markdown into plain lines with highlights. Concealing the markup would not do:
-- Neovim wraps a line as if a link's long, hidden address were still there.

---@class voicegate.Link
---@field from integer the byte where its text starts, from 0
---@field uri string
---@field line integer
---@field column integer

---@class voicegate.Line
---@field text string
---@field styles { from: integer, to: integer, group: string }[]
---@field links voicegate.Link[]

--- While markup is matched, an escaped character hides behind a byte that UTF-8 never uses.
---@param text string
---@return string
local function hide_escapes(text)
  return (text:gsub('\\(%p)', function(character)
    return ('\255%03d'):format(character:byte())
  end))
end

---@param text string
---@return string
local function restore_escapes(text)
  return (text:gsub('\255(%d%d%d)', string.char))
end

local MARKUP = {
  { pattern = '%[([^%[%]]*)%]%(<?(%S-)#L(%d+),(%d+)>?%)', group = 'Underlined' },
  { pattern = '%*%*(.-)%*%*', group = '@markup.strong' },
  { pattern = '%*([^%s*][^*]*)%*', group = '@markup.italic' },
  { pattern = '`([^`]+)`', group = 'Comment' },
}

--- Adds inline markdown to the end of a line.
---@param line voicegate.Line
---@param source string
---@param group? string a highlight for all of it
local function append(line, source, group)
  local from = #line.text
  while source ~= '' do
    local first, style = { #source + 1, #source }, nil
    for _, markup in ipairs(MARKUP) do
      local found = { source:find(markup.pattern) }
      if found[1] and found[1] < first[1] then
        first, style = found, markup.group
      end
    end
    local start, finish, inner, uri, row, column = unpack(first)
    line.text = line.text .. restore_escapes(source:sub(1, start - 1))
    if row then
      local link = { from = #line.text, uri = uri, line = tonumber(row), column = tonumber(column) }
      table.insert(line.links, link)
    end
    append(line, inner or '', style)
    source = source:sub(finish + 1)
  end
  if group then
    table.insert(line.styles, { from = from, to = #line.text, group = group })
  end
end

---@param source string
---@param group? string
---@return voicegate.Line
local function line_of(source, group)
  local line = { text = '', styles = {}, links = {} }
  append(line, source, group)
  return line
end

--- A table too wide for a window becomes a list.
---@param rows string[][] the heading first
---@return voicegate.Line[]
local function listed(rows)
  return vim.tbl_map(function(cells)
    local filled = vim.tbl_filter(function(cell)
      return cell ~= ''
    end, cells)
    return line_of('• ' .. table.concat(filled, ' · '))
  end, vim.list_slice(rows, 2))
end

---@param rows string[][] the heading first
---@param width integer
---@return voicegate.Line[]
local function aligned(rows, width)
  local starts = { 0 }
  for column = 1, #rows[1] do
    local widest = 0
    for _, cells in ipairs(rows) do
      widest = math.max(widest, vim.fn.strwidth(line_of(cells[column] or '').text))
    end
    starts[column + 1] = starts[column] + widest + 2
  end
  if starts[#starts] > width then
    return listed(rows)
  end
  local lines = {}
  for row, cells in ipairs(rows) do
    lines[row] = line_of('')
    for column, cell in ipairs(cells) do
      append(lines[row], (' '):rep((starts[column] or 0) - vim.fn.strwidth(lines[row].text)))
      append(lines[row], cell, row == 1 and '@markup.strong' or nil)
    end
  end
  return lines
end

---@param markdown string
---@param width? integer of the window
---@return voicegate.Line[]
return function(markdown, width)
  local lines, rows = {}, {}
  for source in vim.gsplit(hide_escapes(vim.trim(markdown)) .. '\n', '\r?\n') do
    local cells = source:match('^|(.*)|%s*$')
    if not cells then
      vim.list_extend(lines, #rows > 0 and aligned(rows, width or 70) or {})
      rows = {}
      local heading = source:match('^#+ (.*)')
      local text = heading or source:gsub('^(%s*)[-*] ', '%1• '):gsub('^(%s*)> ?', '%1│ ')
      table.insert(lines, line_of(text, heading and 'Title'))
    elseif not (#rows == 1 and cells:find('^[-:| ]+$')) then
      table.insert(rows, vim.tbl_map(vim.trim, vim.split(cells, '|', { plain = true })))
    end
  end
  return lines
end
