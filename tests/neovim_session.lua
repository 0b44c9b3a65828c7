-- Opens $SOURCE, applies the server's code action, and writes what it saw to $RESULT as JSON.

local function wait_for(condition)
  assert(vim.wait(60000, condition, 10), 'nothing happened')
end

local function ask(method, parameters)
  local _, answer = next(vim.lsp.buf_request_sync(0, method, parameters, 60000))
  return answer.result
end

local function lens()
  local shown = vim.lsp.codelens.get(vim.api.nvim_get_current_buf())[1]
  return shown and shown.command.title or ''
end

local function session()
  local seen = {}
  vim.cmd('edit ' .. vim.fn.fnameescape(vim.env.SOURCE))
  wait_for(function() return #vim.diagnostic.get(0) > 0 and lens():find('weak %(') end)
  local diagnostic = vim.diagnostic.get(0)[1]
  seen.message = diagnostic.message
  seen.marked = vim.fn.getline(diagnostic.lnum + 1):sub(diagnostic.col + 1, diagnostic.end_col)

  vim.api.nvim_win_set_cursor(0, { diagnostic.lnum + 1, diagnostic.col })
  seen.hover = ask('textDocument/hover', vim.lsp.util.make_position_params()).contents.value
  vim.ui.select = function(actions, _, choose) choose(actions[1], 1) end
  vim.lsp.buf.code_action()
  wait_for(function() return lens() == 'proviso: proved' end)
  seen.remaining = #vim.diagnostic.get(0)
  seen.text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n')
  return seen
end

local _, seen = pcall(session)
vim.fn.writefile({ vim.fn.json_encode(seen) }, vim.env.RESULT)
vim.cmd('qall!')
