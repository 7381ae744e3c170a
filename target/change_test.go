package target_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/forgewatch/forgewatch/target"
)

func TestParseArguments(t *testing.T) {
	for arguments, want := range map[string]target.Change{
		`{"target": " branch "}`: {URLs: urls{"branch"}},
		`{"targets": ["a", "b"], "operation": "add", "issue_url": "i"}`:          {Operation: "add", URLs: urls{"a", "b"}, IssueURL: "i"},
		`{"target": "a", "targets": null, "operation": null, "issue_url": null}`: {URLs: urls{"a"}},
		`{"target": "a", "targets": [ ], "operation": "", "issue_url": " "}`:     {URLs: urls{"a"}},
		`{"target": "a", "targets": "", "other": null}`:                          {URLs: urls{"a"}},
		`{"target": "", "targets": ["", "a", null]}`:                             {URLs: urls{"a"}},
		`{"target": "a", "targets": ["a"]}`:                                      {URLs: urls{"a"}},
	} {
		got, err := target.ParseArguments([]byte(arguments))
		if err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: got %+v, %v", arguments, got, err)
		}
	}
}

func TestBadArgumentsSayHowToCorrectThem(t *testing.T) {
	for arguments, want := range map[string]string{
		``:                                  `no target was given; give "target"`,
		`null`:                              "no target was given",
		`{"targets": []}`:                   "no target was given",
		`"secret"`:                          "must be a JSON object",
		`{"target": 7}`:                     `"target" must be a string`,
		`{"target": ["a"]}`:                 `"targets" (a list of full URLs)`,
		`{"targets": "secret"}`:             "must be a list of strings",
		`{"target": "a", "targets": ["b"]}`: "not both",
		`{"target": "a", "issueUrl": "i"}`:  `no argument "issueUrl"`,
		`{"https://me:secret@one.test": 1}`: "an argument is unknown",
	} {
		_, err := target.ParseArguments([]byte(arguments))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want an error with %q", arguments, err, want)
		}
	}
}
