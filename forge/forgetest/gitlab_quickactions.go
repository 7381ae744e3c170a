package forgetest

import (
	"slices"
	"strings"

	"github.com/forgewatch/forgewatch/forge"
)

// gitLabCommands change an item as [Me].
var gitLabCommands = map[string]func(item *PR, argument string){
	"approve": func(item *PR, _ string) { item.submit(item.startReview(Me), forge.ReviewApproved, "") },
	"merge":   func(item *PR, _ string) { item.state = forge.Merged },
	"close":   func(item *PR, _ string) { item.state = forge.Closed },
	"label": func(item *PR, argument string) {
		if l := item.repo.findLabel(strings.Trim(argument, `~" `)); l != nil {
			item.putOn(l)
		}
	},
}

// quickActions runs the commands in a text, and returns what is left of it.
func (g *gitLab) quickActions(item *PR, text string) (left string, ran bool) {
	const blank = " \t\n\v\f\x00"
	lines := strings.Split(strings.Trim(strings.ReplaceAll(text, "\r", ""), blank), "\n")
	var kept []string
	for i := 0; i < len(lines); i++ {
		if n := g.blockLength(lines[i:]); n > 0 {
			kept, i = append(kept, lines[i:i+n]...), i+n-1
			continue
		}
		word, argument, _ := strings.Cut(strings.TrimRight(lines[i], " \t\v\f"), " ")
		name, slash := strings.CutPrefix(strings.ToLower(word), "/")
		switch command := gitLabCommands[name]; {
		case slash && name == "shrug":
			kept = append(kept, argument+` ¯\＿(ツ)＿/¯`)
		case slash && command != nil && (!item.isIssue || name == "close" || name == "label"):
			command(item, argument)
			ran = true
		default:
			kept = append(kept, lines[i])
		}
	}
	return strings.TrimRight(strings.Join(kept, "\n"), blank), ran
}

// blockLength counts the lines of the code or quotation that starts at the first.
// The Enterprise Edition parses Markdown, as newer versions do. The Community
// Edition knows only closed blocks of backticks or of >>>, as older ones do.
func (g *gitLab) blockLength(lines []string) int {
	for _, mark := range []string{"```", "~~~", ">>>"} {
		if !strings.HasPrefix(lines[0], mark) || mark == "~~~" && !g.enterprise {
			continue
		}
		opening := lines[0][:len(lines[0])-len(strings.TrimLeft(lines[0], mark[:1]))]
		end := slices.IndexFunc(lines[1:], func(line string) bool {
			return !g.enterprise && line == mark || g.enterprise && strings.HasPrefix(line, opening) && strings.Trim(line, mark[:1]+" ") == ""
		})
		switch {
		case end >= 0:
			return end + 2
		case g.enterprise && mark != ">>>":
			return len(lines)
		}
	}
	return 0
}
