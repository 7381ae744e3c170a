package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/session"
)

// maxHints bounds a server list that may come from a stranger's checkout.
const maxHints = 100

// optionReader stores one option, or returns what is wrong with it.
type optionReader func(json.RawMessage) (problem string)

// ParseOptions reads a host's options for its directory. It keeps those that
// are valid, and words a problem for each of the others, up to ten.
func ParseOptions(raw json.RawMessage) (options session.Options, problems []string) {
	var members map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &members) != nil {
		return options, []string{`the options must be an object, such as {"pollSeconds": 60}`}
	}
	maps.DeleteFunc(members, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	readers := optionReaders(&options)
	fileKeys := new(file).keys()
	for _, key := range slices.Sorted(maps.Keys(members)) {
		usual := cmp.Or(aliases[key], key)
		var problem string
		switch {
		case usual != key && members[usual] != nil:
			problem = aliasProblem(key, usual, members)
		case readers[usual] != nil:
			if wrong := readers[usual](members[key]); wrong != "" {
				problem = key + " " + wrong
			}
		case fileKeys[key] != nil:
			problem = key + " cannot be set for one directory; move it to config.yaml"
		case len(problems) < maxProblems:
			problem = unknownKey(key, readers)
		}
		if problem != "" && len(problems) < maxProblems {
			problems = append(problems, problem)
		}
	}
	return options, problems
}

func aliasProblem(alias, usual string, members map[string]json.RawMessage) string {
	read := func(key string) string {
		var options session.Options
		problem := optionReaders(&options)[usual](members[key])
		return fmt.Sprint(options, problem)
	}
	if read(alias) == read(usual) {
		return ""
	}
	return fmt.Sprintf("%s differs from %s, which is the same setting and is the one in force; remove %s", alias, usual, alias)
}

func optionReaders(o *session.Options) map[string]optionReader {
	return map[string]optionReader{
		"reviewStatus":           turnsOff(&o.NoReviewStatus),
		"resumeSession":          turnsOff(&o.NoResume),
		"notifyHumanReviews":     turnsOff(&o.NoHumanReviews),
		"notifyAutomatedReviews": turnsOff(&o.NoAutomatedReviews),
		"notifyCI":               turnsOff(&o.NoCI),
		"notifyConflicts":        turnsOff(&o.NoConflicts),
		"githubHosts":            hints(o, "github"),
		"gitlabHosts":            hints(o, "gitlab"),
		"pollSeconds": func(value json.RawMessage) string {
			poll, ok := parseSeconds(scalarText(value), 1)
			if !ok {
				return wantSeconds(1)
			}
			o.Poll = poll
			return ""
		},
	}
}

// scalarText lets a quoted value stand for a bare one, as a host's variable
// substitution gives only strings.
func scalarText(value json.RawMessage) string { return strings.Trim(string(value), `" `) }

func turnsOff(off *bool) optionReader {
	return func(value json.RawMessage) string {
		on, ok := parseBoolean(scalarText(value))
		if !ok {
			return "must be true or false"
		}
		*off = !on
		return ""
	}
}

func hints(o *session.Options, kind string) optionReader {
	return func(value json.RawMessage) (problem string) {
		var servers []string
		if json.Unmarshal(value, &servers) != nil || len(servers) > maxHints {
			return fmt.Sprintf(`must be a list of at most %d servers, such as ["git.example.com"]`, maxHints)
		}
		for i, server := range servers {
			address, ok := parseServer(server)
			if !ok {
				problem = cmp.Or(problem, fmt.Sprintf("item %d must be %s", i+1, wantServer))
				continue
			}
			if o.Hints == nil {
				o.Hints = forge.Hints{}
			}
			o.Hints[kind] = append(o.Hints[kind], address)
		}
		return problem
	}
}
