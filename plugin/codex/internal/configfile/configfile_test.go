package configfile

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func parse(t rapid.TB, text string) *File {
	t.Helper()
	f, err := Parse([]byte(strings.ReplaceAll(text, "†", mark)))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func shown(f *File) string { return strings.ReplaceAll(string(f.Bytes()), mark, "†") }

func TestAddAndRemove(t *testing.T) {
	for name, test := range map[string]struct{ before, after string }{
		"empty":          {"", "[tui]†\nkey = 1†\n"},
		"no table":       {"a = 1 # mine\n", "a = 1 # mine\n\n[tui]†\nkey = 1†\n"},
		"a table":        {"[tui] # mine\nb = 2\n[z]\n", "[tui] # mine\nkey = 1†\nb = 2\n[z]\n"},
		"an empty table": {"[tui]\n", "[tui]\nkey = 1†\n"},
		"spaced, quoted": {" [ \"tui\" ]\n", " [ \"tui\" ]\nkey = 1†\n"},
		"dotted keys":    {"#:schema x\ntui.b = 2\n[z]\n", "#:schema x\ntui.key = 1†\ntui.b = 2\n[z]\n"},
		"a subtable":     {"[tui.keys]\nb = 2\n", "[tui.keys]\nb = 2\n\n[tui]†\nkey = 1†\n"},
		"a namesake":     {"[z]\ntui.b = 2\n", "[z]\ntui.b = 2\n\n[tui]†\nkey = 1†\n"},
		"in a string":    {"s = '''\n[tui]\n'''\n[tui]\n", "s = '''\n[tui]\n'''\n[tui]\nkey = 1†\n"},
		"BOM and CRLF":   {bom + "[tui]\r\nb = 2\r\n", bom + "[tui]\r\nkey = 1†\r\nb = 2\r\n"},
		"not a number":   {"n = nan\n[tui]\n", "n = nan\n[tui]\nkey = 1†\n"},
	} {
		t.Run(name, func(t *testing.T) {
			f := parse(t, test.before)
			if !f.Add("tui", "key", "1") || shown(f) != test.after || f.Get("tui", "key") != int64(1) {
				t.Fatalf("added: %q, want %q", shown(f), test.after)
			}
			if !f.Remove("tui", "key") || shown(f) != test.before {
				t.Errorf("removed: %q, want %q", shown(f), test.before)
			}
		})
	}
}

func TestAddEndsTheLastLine(t *testing.T) {
	if f := parse(t, "[tui]"); !f.Add("tui", "key", "1") || shown(f) != "[tui]\nkey = 1†\n" {
		t.Errorf("got %q", shown(f))
	}
}

func TestAddRefuses(t *testing.T) {
	for _, text := range []string{"tui = { b = 2 }\n", "tui = 3\n", "[tui]\nkey = 2\n"} {
		if f := parse(t, text); f.Add("tui", "key", "1") || shown(f) != text {
			t.Errorf("%q became %q", text, shown(f))
		}
	}
}

func TestRemoveKeepsWhatIsTheUsers(t *testing.T) {
	for before, after := range map[string]string{
		"[tui]\nkey = 1\n":                       "[tui]\nkey = 1\n",
		"[tui]†\nkey = 1†\nb = 2\n":              "[tui]\nb = 2\n",
		"[z]\nkey = 1†\n[tui]\nkey = 1†\n":       "[z]\nkey = 1†\n[tui]\n",
		"[tui]†\nkey = 1†\n# mine\n[tui.keys]\n": "# mine\n[tui.keys]\n",
	} {
		if f := parse(t, before); f.Remove("tui", "key") != (before != after) || shown(f) != after {
			t.Errorf("%q became %q, want %q", before, shown(f), after)
		}
	}
}

func TestParseNamesTheLine(t *testing.T) {
	if _, err := Parse([]byte("a = 1\nb = \n")); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") {
		t.Errorf("got %v", err)
	}
}

func TestRemoveUndoesAdd(t *testing.T) {
	pieces := []string{"\n", "# [tui]\n", "a = 1\n", "tui.b = 2\n", "[tui]\n", "[tui.c]\n", "[[z]]\n", "s = \"\"\"\n[tui]\n\"\"\"\n", "l = [\n['tui'],\n]\n"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfDistinct(rapid.SampledFrom(pieces), rapid.ID).Draw(t, "pieces"), "")
		f, err := Parse([]byte(text))
		if err != nil {
			t.Skip("not TOML, so another is drawn")
		}
		if !f.Add("tui", "key", "1") || !f.Remove("tui", "key") || shown(f) != text {
			t.Errorf("%q became %q", text, shown(f))
		}
	})
}
