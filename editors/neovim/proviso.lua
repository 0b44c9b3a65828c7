-- Runs proviso beside any other language server. For Neovim 0.7 and later.
-- Copy this file to ~/.config/nvim/plugin/.

local client

vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile' }, {
  pattern = { '*.c', '*.h', '*.imp', '*.gcl', '*.pvl' },
  callback = function(event)
    local config = {
      name = 'proviso',
      cmd = vim.g.proviso_command or { 'proviso', 'lsp' },
      flags = { debounce_text_changes = 0 }, -- the server waits for a pause itself
      on_exit = function() client = nil end,
    }
    if vim.lsp.start then
      client = vim.lsp.start(config, { bufnr = event.buf })
    else
      client = client or vim.lsp.start_client(config)
      vim.lsp.buf_attach_client(event.buf, client)
    end
    vim.api.nvim_create_autocmd('DiagnosticChanged', {
      buffer = event.buf,
      callback = function() vim.lsp.codelens.refresh({ bufnr = event.buf }) end,
    })
  end,
})
