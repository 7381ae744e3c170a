package policy

import (
	"fmt"
	"slices"
)

// Describe returns a line for each allowance: its scope, its text, and what it
// really allows.
func (p Policy) Describe() []string {
	var lines []string
	for _, scope := range Scopes() {
		for _, allowance := range p[scope] {
			allowed := list(slices.DeleteFunc(Ops(), func(op Op) bool { return !p.Mentions(scope, op) }))
			if !p.isOpen(scope) {
				rules := make([]string, len(allowance.Rules))
				for i, rule := range allowance.Rules {
					rules[i] = rule.describe()
				}
				allowed = list(rules)
			}
			lines = append(lines, fmt.Sprintf("%s: %s (%s)", scope, allowance.Text, allowed))
		}
	}
	return lines
}

func (r Rule) describe() string {
	switch {
	case r.Op.onLabel():
		return fmt.Sprintf("%s %q", r.Op, r.Label)
	case r.Marker == nil:
		return string(r.Op)
	case *r.Marker == "":
		return string(r.Op) + " with no marker"
	default:
		return fmt.Sprintf("%s with marker %q", r.Op, *r.Marker)
	}
}
