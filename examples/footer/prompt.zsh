# The pull request of this checkout, at the right of zsh's prompt.
# Source this in ~/.zshrc.

__forgewatch_update() {
	psvar[9]=$(forgewatch footer --format plain --width 60 2>/dev/null)
}
autoload -Uz add-zsh-hook
add-zsh-hook precmd __forgewatch_update

# %9v shows psvar[9] as it is. Text put in the prompt itself would be read for
# % and ! sequences, and run as code under PROMPT_SUBST.
RPROMPT='%F{blue}%9v%f'
