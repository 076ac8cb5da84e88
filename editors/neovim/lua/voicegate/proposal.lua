-- A proposed rewrite, shown as a diff in a tab of its own. The server applies it.
local idle = require('voicegate.idle')
local scratch = require('voicegate.scratch')
local server = require('voicegate.server')

local M = {}

---@class voicegate.Proposal
---@field id integer|string
---@field uri string
---@field title string
---@field status 'PASS'|'REVIEW'
---@field warnings string[]
---@field remaining string[]
---@field changes string[]
---@field document string

---@class voicegate.Offer
---@field id integer|string
---@field client_id integer
---@field thread thread the server's request, which waits for the answer
---@field buffers integer[]
---@field origin? integer the window to go back to

---@type table<voicegate.Offer, true>
local offers = {}

local VERDICTS = {
  PASS = 'Passed. No invented or altered figure, name or quote was found.',
  REVIEW = 'Read this one closely.',
}

---@param offer voicegate.Offer
---@return boolean
local function has_focus(offer)
  return vim.list_contains(offer.buffers, vim.api.nvim_get_current_buf())
end

---@param offer voicegate.Offer
---@param accepted boolean
local function settle(offer, accepted)
  if not offers[offer] then
    return
  end
  offers[offer] = nil
  local go_back = has_focus(offer)
  -- This may run while one of the buffers is being closed, when no other may be.
  vim.schedule(function()
    for _, buffer in ipairs(vim.tbl_filter(vim.api.nvim_buf_is_valid, offer.buffers)) do
      vim.api.nvim_buf_delete(buffer, { force = true })
    end
    if go_back then
      vim.fn.win_gotoid(offer.origin)
    end
    coroutine.resume(offer.thread, accepted)
  end)
end

---@param offer voicegate.Offer
---@param split string the command that makes the window
---@param lines string[]
---@param label string
local function add_window(offer, split, lines, label)
  local buffer = scratch(lines, { ga = M.accept, q = M.discard })
  table.insert(offer.buffers, buffer)
  vim.cmd(('%s sbuffer %d'):format(split, buffer))
  vim.api.nvim_create_autocmd('BufWipeout', {
    buffer = buffer,
    callback = function()
      settle(offer, false)
    end,
  })
  vim.wo[0][0].winbar = label:gsub('%%', '%%%%')
  vim.wo[0][0].statusline = ' '
end

---@param offer voicegate.Offer
---@param proposal voicegate.Proposal
local function open(offer, proposal)
  offer.origin = vim.api.nvim_get_current_win()
  local verdict = { VERDICTS[proposal.status] }
  for _, warning in ipairs(proposal.warnings) do
    table.insert(verdict, '- ' .. warning:gsub('%s+', ' '))
  end
  for _, fault in ipairs(proposal.remaining or {}) do
    table.insert(verdict, '- The judge still finds this: ' .. fault:gsub('%s+', ' '))
  end
  vim.list_extend(verdict, proposal.changes or {})
  add_window(offer, 'tab', verdict, proposal.title .. '    ga: Accept    q: Discard')
  local top = vim.api.nvim_get_current_win()
  vim.wo[0][0].wrap = true

  local now = vim.api.nvim_buf_get_lines(vim.uri_to_bufnr(proposal.uri), 0, -1, true)
  local proposed = vim.split(proposal.document:gsub('\r?\n$', ''), '\r?\n')
  for _, side in ipairs({ { 'botright', now, 'Now' }, { 'vertical rightbelow', proposed, 'Proposed' } }) do
    add_window(offer, unpack(side))
    vim.cmd('diffthis | setlocal wrap linebreak')
  end
  vim.api.nvim_win_set_height(top, math.min(vim.api.nvim_win_text_height(top, {}).all + 1, 12))
  vim.cmd('silent! normal! G]c[c')
end

--- Shows the proposal, and waits inside the request's coroutine for the writer's answer.
---@param proposal voicegate.Proposal
---@param client_id integer
---@return boolean accepted
function M.offer(proposal, client_id)
  local offer = { id = proposal.id, client_id = client_id, thread = coroutine.running(), buffers = {} }
  offers[offer] = true
  idle(function()
    if offers[offer] then
      open(offer, proposal)
    end
  end)
  return coroutine.yield()
end

---@param accepted boolean
local function answer(accepted)
  local offer = vim.iter(vim.tbl_keys(offers)):find(has_focus)
  if not offer then
    return server.notify('There is no proposal in this tab.')
  end
  settle(offer, accepted)
end

function M.accept()
  answer(true)
end

function M.discard()
  answer(false)
end

---@param client_id integer
---@param id? integer|string all of that server's proposals by default
function M.withdraw(client_id, id)
  for offer in pairs(offers) do
    if offer.client_id == client_id and (id == nil or offer.id == id) then
      settle(offer, false)
    end
  end
end

return M
