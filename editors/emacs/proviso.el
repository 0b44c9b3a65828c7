;;; proviso.el --- Run proviso beside clangd, with lsp-mode  -*- lexical-binding: t -*-

;;; Commentary:
;; Load this file from your init file, then `M-x lsp' in a C, .imp, .gcl or .pvl buffer.

;;; Code:
(require 'lsp-mode)

(defvar proviso-command '("proviso" "lsp")
  "The command that starts the server, with any options of `proviso verify'.")

(define-derived-mode proviso-mode prog-mode "proviso"
  "Major mode for Hoare triples, guarded commands and PVL."
  (setq-local comment-start "// "))

(add-to-list 'auto-mode-alist '("\\.\\(imp\\|gcl\\|pvl\\)\\'" . proviso-mode))
(add-to-list 'lsp-language-id-configuration '(proviso-mode . "proviso"))

(lsp-register-client
 (make-lsp-client :new-connection (lsp-stdio-connection (lambda () proviso-command))
                  :major-modes '(c-mode c-ts-mode proviso-mode)
                  :add-on? t
                  :server-id 'proviso))

(provide 'proviso)
;;; proviso.el ends here
