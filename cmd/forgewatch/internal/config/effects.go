package config

import (
	"io"

	"github.com/forgewatch/forgewatch/session/policy"
)

// Effect is a supposed write, and the line that lists it.
type Effect struct {
	policy.Effect
	Line int
}

// ReadEffects reads a YAML or JSON list of writes. An error has one line for
// each problem, which begins with name.
func ReadEffects(name string, source io.Reader) ([]Effect, error) {
	const example = "{scope: claimed, op: label_add, label: bug}"
	text, err := decode(name, source)
	if err != nil {
		return nil, err
	}
	doc := &document{path: name}
	top := doc.parse(text)
	if top.isEmpty() && len(doc.problems) == 0 {
		doc.report(top.line, "there is nothing to judge; list writes such as "+example)
	}
	var effects []Effect
	for _, item := range top.list() {
		item.key = "an effect"
		effect := Effect{Line: item.line}
		item.record(example, map[string]reader{
			"scope":  into(&effect.Scope, keyword[policy.Scope]),
			"op":     into(&effect.Op, keyword[policy.Op]),
			"label":  into(&effect.Label, node.name),
			"marker": into(&effect.Marker, node.name),
		}, func() error { return effect.Validate() }) //nolint:gocritic // A method value would copy the effect before it is read.
		effects = append(effects, effect)
	}
	if err := doc.err(); err != nil {
		return nil, err
	}
	return effects, nil
}
