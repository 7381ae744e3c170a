package setup

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/forgewatch/forgewatch/plugin"
	"github.com/forgewatch/forgewatch/rpc"
)

func TestAHostThatFailsStopsNoOther(t *testing.T) {
	home := t.TempDir()
	host := func(name string, err error) plugin.Host {
		run := func(_ context.Context, env plugin.Environment) (plugin.Report, error) {
			return plugin.Report{Changes: []plugin.Change{{Verb: name, Object: env.DataDir}}}, err
		}
		return plugin.Host{Name: name, Title: name, Found: func(plugin.Environment) bool { return true }, Install: run, Remove: run}
	}
	for _, act := range []func(*Setup, context.Context) (plugin.Report, error){(*Setup).Install, (*Setup).Remove} {
		report, err := act(&Setup{
			Paths:   rpc.Paths{State: home, Config: filepath.Join(home, "config.yaml")},
			Hosts:   []plugin.Host{host("first", errors.New("refused")), host("second", nil)},
			HomeDir: home, Getenv: func(string) string { return "" }, DryRun: true,
		}, t.Context())
		if err == nil || err.Error() != "first: refused" {
			t.Errorf("got the error %v", err)
		}
		for _, name := range []string{"first", "second"} {
			if !slices.Contains(report.Changes, plugin.Change{Verb: name, Object: filepath.Join(home, "hosts")}) {
				t.Errorf("%s is missing from %v", name, report.Changes)
			}
		}
	}
}
