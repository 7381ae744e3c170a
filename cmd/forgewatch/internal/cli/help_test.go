package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestEveryCommandHasExamplesThatItTakes(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		if cmd.Short == "" || !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s needs a summary, and an example that runs it", cmd.CommandPath())
		}
		for line := range strings.Lines(cmd.Example) {
			_, rest, found := strings.Cut(line, cmd.CommandPath()+" ")
			if !found || !cmd.HasParent() {
				continue
			}
			for word := range strings.FieldsSeq(rest) {
				if name, isFlag := strings.CutPrefix(word, "--"); isFlag && cmd.Flag(name) == nil {
					t.Errorf("an example of %s has the unknown flag %s", cmd.CommandPath(), word)
				}
			}
		}
		for _, child := range cmd.Commands() {
			visit(child)
		}
	}
	visit(newRoot(new(env)))
}
