package document

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	other "github.com/goccy/go-yaml"
	"pgregory.net/rapid"
)

func parsed(t *testing.T, source string) *Document {
	t.Helper()
	doc, err := Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

var edits = []struct{ name, before, set, after string }{
	{"in place", "a: 1\nb: 2\nc: 3\n", `{"b":5}`, "a: 1\nb: 5\nc: 3\n"},
	{"new keys in order", "a: 1\n", `{"z":1,"b":[1,{"k":null}]}`, "a: 1\nz: 1\nb: [1, {k: null}]\n"},
	{"empty", "", `{"a":true}`, "a: true\n"},
	{"only comments", "# c\n", `{"a":1}`, "# c\na: 1\n"},
	{"equal values", "a: 3.0\nb: 'x'\nc:\n  - 1\nd: 2026-01-02\n", `{"a":3,"b":"x","c":[1],"d":"2026-01-02"}`, "a: 3.0\nb: 'x'\nc:\n  - 1\nd: 2026-01-02\n"},
	{"comments", "# top\na:   x  # why # so\n\n  # of b\nb: 2\n# end\n", `{"a":"z","b":3}`, "# top\na:   z  # why # so\n\n  # of b\nb: 3\n# end\n"},
	{"hash in a value", "a: \"x # y\" # c\nb: x#y\nc: [\"p # q\"]\n", `{"a":"z","b":"z","c":1}`, "a: \"z\" # c\nb: z\nc: 1\n"},
	{"trailing spaces", "a: x  \n", `{"a":"z"}`, "a: z  \n"},
	{"no value", "a:\nb: # c\nc: \n", `{"a":1,"b":2,"c":3}`, "a: 1\nb: 2 # c\nc: 3\n"},
	{"accents", "é🙂: à🙂 # ü\nb: 日本\n", `{"é🙂":"déjà 🎉"}`, "é🙂: \"déjà 🎉\" # ü\nb: 日本\n"},
	{"quotes", "'a: b' : 'x'\n\"c\": 'x'\n", `{"a: b":"it's","c":"1\n2"}`, "'a: b' : 'it''s'\n\"c\": \"1\\n2\"\n"},
	{"block scalar", "a: | # c\n  x\n\n  # text\n# kept\n\nb: >\n  a: 1\n  ---\n", `{"a":"z"}`, "a: z # c\n# kept\n\nb: >\n  a: 1\n  ---\n"},
	{"after a block scalar", "a: |+\n  x\n\n", `{"b":1}`, "a: |+\n  x\n\nb: 1\n"},
	{"nested", "a: # c\n  b: 1\n  c:\n    - 2\n# kept\nb: 1\n", `{"a":{"b":2},"b":3}`, "a: {b: 2} # c\n# kept\nb: 3\n"},
	{"flush list", "a:\n- 1\n- 2\nb: 1\n", `{"a":[]}`, "a: []\nb: 1\n"},
	{"multi-line", "a: \"x # y\n  # z\"\nb: p\n  q\nc: [1,\n  2]\nd: 1\n", `{"a":1,"b":2,"c":3}`, "a: 1\nb: 2\nc: 3\nd: 1\n"},
	{"indented", "  a: 1\n", `{"a":2,"b":3}`, "  a: 2\n  b: 3\n"},
	{"key's spelling", "Task-Type: a\n", `{"task_type":"b"}`, "Task-Type: b\n"},
	{"strings stay strings", "", `{"a":["yes","007","null","1e3","~","","No"],"on":"a: b #c"}`, `a: ["yes", "007", "null", "1e3", "~", "", "No"]` + "\n\"on\": \"a: b #c\"\n"},
	{"no forged lines", "", `{"a":"x\n---\nref: y","b\nref":1}`, `a: "x\n---\nref: y"` + "\n" + `"b\nref": 1` + "\n"},
}

func TestSetKeepsEveryOtherByte(t *testing.T) {
	forms := map[string]func(string) string{
		"LF":               func(s string) string { return "---\n" + s + "---\nbody \xe9\n" },
		"CRLF":             func(s string) string { return strings.ReplaceAll("---\n"+s+"---\nbody\n", "\n", "\r\n") },
		"BOM":              func(s string) string { return bom + "---\n" + s + "---\n" },
		"no final newline": func(s string) string { return "---\n" + s + "---" },
		"stray spaces":     func(s string) string { return "\n--- \n" + s + "---\t\n" },
	}
	for _, test := range edits {
		for form, save := range forms {
			t.Run(test.name+"/"+form, func(t *testing.T) {
				sent, err := FromJSON([]byte(test.set))
				if err != nil {
					t.Fatal(err)
				}
				got, err := parsed(t, save(test.before)).Set(sent.Fields...)
				if err != nil || got.String() != save(test.after) {
					t.Errorf("got %q, %v\nwant %q", got, err, save(test.after))
				}
			})
		}
	}
}

func TestMixedLineEnds(t *testing.T) {
	got, err := parsed(t, "---\r\na: 1\nb: 1\r\n---\nx").Set(Field{"a", Text("p")}, Field{"b", Text("q")}, Field{"c", Text("r")})
	if want := "---\r\na: p\nb: q\r\nc: r\r\n---\nx"; err != nil || got.String() != want {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestRefusalsGiveTheLine(t *testing.T) {
	for _, test := range []struct{ front, want string }{
		{"a: 1\nb: c: d\ne: 1\n", "line 3: the front matter is not valid YAML"},
		{"a: 1\nb: 2\nc: \"open\nd: 1\n", "line 4: the front matter is not valid YAML"},
		{"a: 1\nb: [1,\n  2]\nc: 1\n- x\nd: 1\n", "line 6: the front matter is not valid YAML"},
		{"a: 1\nb: [1, 2\nc: 1\n", "line 3: the front matter is not valid YAML"},
		{"a:\n\t- 1\n", "line 3: the front matter is not valid YAML"},
		{"a: 1\n...\nb: 1\n", "line 4: the front matter is not valid YAML"},
		{"a: 1\nb: 1\nA: 2\n", `line 4: the key "A" is also on line 2`},
		{"a:\n  b: 1\n  b: 2\n", "line 4: the key"},
		{"{a: 1}\n", "line 2: the front matter must have"},
		{"- a\n", "line 2: the front matter must have"},
		{"a: 1\nb: &x 1\nc: *x\n", "line 3: anchors"},
		{"<<: {ref: x}\n", "line 2: anchors"},
		{"a: 1\nb: caf\xe9\n", "line 3: the text is not UTF-8"},
		{"a: \"x\u2028y\"\n", "line 2: it holds a line separator"},
		{"a:\u00a01\n", "line 2: it has a no-break space"},
		{"a: " + strings.Repeat("[", 20) + strings.Repeat("]", 20) + "\n", "line 2: values nest"},
		{"a: " + strings.Repeat("x", maxFrontBytes) + "\n", "line 1: the front matter is larger"},
		{"b: 1\n? a\n: 1\n", "line 3: the front matter cannot be edited safely"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			doc, err := Parse(strings.ReplaceAll("---\n"+test.front+"---\n", "\n", newline))
			if err == nil {
				_, err = doc.Set(Field{"a", Text("new")})
			}
			if err == nil || !strings.HasPrefix(err.Error(), test.want) {
				t.Errorf("%.60q with %q: got %v, want %s", test.front, newline, err, test.want)
			}
		}
	}
	for source, want := range map[string]string{
		"---\na: 1\n":                "never closed",
		"\xff\xfe-\x00":              "UTF-16",
		"---\ra: 1\r---\r":           "lone CR",
		"# Notes\n---\na: 1\n---":    "no front matter",
		"---\n---\n" + bigBody + ".": "larger than 1 MiB",
	} {
		if _, err := Parse(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", source, err, want)
		}
	}
}

var bigBody = strings.Repeat("x", MaxBytes)

func TestAnotherParserReadsTheSameStrings(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "é", "🙂", " ", "\n", "\r", "---", ": ", " #", "'", `"`, `\`, "yes", "null", "0", "7", ".", "-", "*", "[", "\x1b", "\u2028"})
	doc := parsed(t, "---\nbare: x\nsingle: 'x'\ndouble: \"x\"\nref: mine\n---\n")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "text"), "")
		edited, err := doc.Set(Field{"bare", Text(text)}, Field{"single", Text(text)}, Field{"double", Text(text)})
		if err != nil {
			t.Fatal(err)
		}
		var got map[string]any
		err = other.Unmarshal([]byte(strings.Join(edited.front, "")), &got)
		if err != nil || len(got) != 4 || got["bare"] != text || got["single"] != text || got["double"] != text || got["ref"] != "mine" {
			t.Fatalf("%q was read as %q, %v", edited, got, err)
		}
	})
}

func FuzzEdit(f *testing.F) {
	for _, test := range edits {
		f.Add("---\n"+test.before+"---\n", test.set, "text")
	}
	for _, test := range sections {
		f.Add("---\r\na: 1\r\n---\r\n"+test.before, `{"a":"b"}`, test.before)
	}
	f.Fuzz(func(t *testing.T, source, set, body string) {
		doc, err := Parse(source)
		if err != nil {
			if fault, ok := errors.AsType[*Error](err); ok && (fault.Line < 1 || fault.Line > strings.Count(source, "\n")+1) {
				t.Fatalf("no such line: %v", err)
			}
			Salvage(source, "a")
			return
		}
		if doc.String() != source {
			t.Fatalf("parsing changed it to %q", doc)
		}
		if sent, err := FromJSON(json.RawMessage(set)); err == nil {
			checkSet(t, doc, sent.Fields)
		}
		if body = Contain(body, "Result", "Next"); body != "" {
			checkSection(t, doc, body)
		}
	})
}

func checkSet(t *testing.T, doc *Document, fields []Field) {
	t.Helper()
	if _, err := parsed(t, "---\n---\n").Set(fields...); err != nil {
		t.Fatalf("accepted fields cannot be written: %v", err)
	}
	edited, err := doc.Set(fields...)
	if err != nil {
		return
	}
	touched := map[string]bool{}
	for _, field := range fields {
		touched[Fold(field.Key)] = true
		if !edited.Get(field.Key).Equal(field.Value) {
			t.Fatalf("%q is wrong in %q", field.Key, edited)
		}
	}
	for i, e := range doc.entries {
		if !touched[e.name] && !strings.Contains(edited.String(), strings.Join(doc.linesOf(i), "")) {
			t.Fatalf("%q changed in %q", e.Key, edited)
		}
	}
}

// checkSection shows that a body leaves nothing behind when it is replaced, and does not reach the next section.
func checkSection(t *testing.T, doc *Document, body string) {
	t.Helper()
	write := func(doc *Document, first string) (string, error) {
		var err error
		for _, step := range [][2]string{{"Result", first}, {"Next", "next"}, {"Result", "last"}} {
			if doc, err = doc.SetSection(step[0], step[1]); err != nil {
				return "", err
			}
		}
		return doc.String(), nil
	}
	if want, err := write(doc, "first"); err == nil {
		if got, err := write(doc, body); got != want {
			t.Fatalf("after the body %q: got %q, %v\nwant %q", body, got, err, want)
		}
	}
}
