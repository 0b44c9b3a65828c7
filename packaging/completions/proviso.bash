# Bash completion for proviso. Commands and options come from its own --help.
# shellcheck shell=bash
_proviso() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} choices
  # Bash splits --lang=c at the sign.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
  else
    case $option in
    --lang) choices='c imp gcl pvl' ;;
    --check) choices='unsigned-overflow downcast leak' ;;
    --format) choices='smtlib tptp' ;;
    --mode) choices='goals verification termination invariants' ;;
    --arrays) choices='theory functions' ;;
    *) choices= ;;
    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _proviso proviso
