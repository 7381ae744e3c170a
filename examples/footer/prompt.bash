# The pull request of this checkout, before bash's prompt.
# Source this in ~/.bashrc, after PS1 is set.

__forgewatch_update() {
	local status=$?
	__forgewatch_footer=$(forgewatch footer --format plain --width 60 2>/dev/null)
	return $status
}

# PS1 names the variable and never holds its text, which bash would run as code.
# The colour stands between \[ and \], so that it takes no width.
if [[ $PS1 != *__forgewatch_footer* ]]; then
	shopt -s promptvars
	PS1='\[\e[2m\]${__forgewatch_footer:+$__forgewatch_footer }\[\e[0m\]'$PS1
	PROMPT_COMMAND="__forgewatch_update${PROMPT_COMMAND:+; $PROMPT_COMMAND}"
fi
