package configfile

import "testing"

func TestDelete(t *testing.T) {
	for _, c := range []struct{ before, after string }{
		{"a = 1\n\n[plugins.ours]\non = true\n", "a = 1\n"},
		{"a = 1\r\n\r\n[plugins.\"ours\"]\r\non = true\r\n\r\n# Not ours.\r\n[b]\r\n", "a = 1\r\n\r\n# Not ours.\r\n[b]\r\n"},
		{"[plugins.ours]\non = true\n[plugins.yours]\nlike = 'ours'\n[plugins.ours.tools]\nx = [\n1,\n]", "[plugins.yours]\nlike = 'ours'\n"},
		{"[plugins]\nours.on = true\nmine.on = true\n[hooks.ours]\n", "[plugins]\nmine.on = true\n[hooks.ours]\n"},
		{"plugins = { ours = 1, mine = 2 }\n", "plugins = { ours = 1, mine = 2 }\n"},
	} {
		f, err := Parse([]byte(c.before))
		if err != nil {
			t.Fatal(err)
		}
		if deleted := f.Delete("plugins", "ours"); string(f.Bytes()) != c.after || deleted != (c.after != c.before) {
			t.Errorf("%q became %q (%t), want %q", c.before, f.Bytes(), deleted, c.after)
		}
	}
}
