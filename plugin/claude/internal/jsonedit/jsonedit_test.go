package jsonedit

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRewrite(t *testing.T) {
	for name, c := range map[string]struct{ text, wanted, want string }{
		"unchanged":    {`{"b":1.50,  "a":"\u0041"}`, `{"a":"A","b":1.5}`, `{"b":1.50,  "a":"\u0041"}`},
		"no file":      {"", `{"a":{"b":1}}`, "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n"},
		"one line":     {`{"z": 1}`, `{"z":1,"a":"<&>"}`, `{"z": 1, "a": "<&>"}`},
		"nested":       {`{"z": {"y": 1, "x": 2}}`, `{"z":{"x":2,"y":3}}`, `{"z": {"y": 3, "x": 2}}`},
		"last gone":    {"{\n\t\"z\": 1 ,\n\t\"a\": 2\n}", `{"z":1}`, "{\n\t\"z\": 1\n}"},
		"all gone":     {"{\n  \"a\": 2\n}\n", `{}`, "{}\n"},
		"a name twice": {`{"a": 1, "a": 2}`, `{"a":3}`, `{"a": 1, "a": 3}`},
		"BOM and CRLF": {
			"\ufeff{\r\n\t\"z\": 1\r\n}\r\n", `{"z":1,"a":[1]}`,
			"\ufeff{\r\n\t\"z\": 1,\r\n\t\"a\": [\r\n\t\t1\r\n\t]\r\n}\r\n",
		},
	} {
		wanted, err := Decode([]byte(c.wanted))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Rewrite([]byte(c.text), wanted); err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestDecodeNamesTheProblem(t *testing.T) {
	for text, want := range map[string]string{
		"{\n// mine\n}":   "line 2",
		"{\n\"a\": 1,\n}": "line 3",
		`{"a":`:           "unexpected end",
		"[]":              "not a JSON object",
		"null":            "not a JSON object",
	} {
		if _, err := Decode([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func objects(depth int) *rapid.Generator[map[string]any] {
	values := []*rapid.Generator[any]{rapid.String().AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil)}
	if depth > 0 {
		values = append(values, objects(depth-1).AsAny())
	}
	return rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "\"", "é"}), rapid.OneOf(values...), 0, 3)
}

func TestAnyRewriteDecodesToWhatIsWanted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, _ := json.MarshalIndent(objects(2).Draw(t, "present"), "", "\t")
		wanted := objects(2).Draw(t, "wanted")
		text, err := Rewrite(text, wanted)
		if got, bad := Decode(text); err != nil || bad != nil || !reflect.DeepEqual(got, wanted) {
			t.Fatalf("got %s (%v, %v)", text, err, bad)
		}
	})
}
