package config

import (
	"os"
	"strconv"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/forgewatch/forgewatch/session"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// watch returns a function that checks the next report: its maxWakes, or "error".
func watch(t *testing.T, path string) (expect func(want string)) {
	t.Helper()
	reports := make(chan string, 100)
	must(t, Watch(t.Context(), path, forges, func(s session.Settings, err error) {
		if err != nil {
			reports <- "error"
		} else {
			reports <- strconv.Itoa(s.MaxWakes)
		}
	}))
	return func(want string) {
		t.Helper()
		select {
		case got := <-reports:
			if got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		case <-time.After(time.Minute):
			t.Fatalf("no report, want %s", want)
		}
	}
}

func TestWatchFollowsEditors(t *testing.T) {
	t.Parallel()
	path := t.TempDir() + "/config.yaml"
	write(t, path, "maxWakes: 10")
	expect := watch(t, path)

	write(t, path, "")
	write(t, path, "maxWakes: 11")
	expect("11")
	write(t, path+".new", "maxWakes: 12")
	must(t, os.Rename(path+".new", path))
	expect("12")
	must(t, os.Rename(path, path+"~"))
	write(t, path, "maxWakes: 13")
	expect("13")
	write(t, path, "maxWakes: [")
	expect("error")
	write(t, path, "maxWakes: 13")
	expect("13")
	must(t, os.Remove(path))
	expect("3")
}

func TestWatchFindsAFolderThatComesAndGoes(t *testing.T) {
	t.Parallel()
	folder := t.TempDir() + "/config/forgewatch"
	expect := watch(t, folder+"/config.yaml")
	write(t, folder+"/config.yaml", "maxWakes: 10")
	expect("10")
	must(t, os.Rename(folder, folder+".old"))
	write(t, folder+"/config.yaml", "maxWakes: 11")
	expect("11")
	must(t, os.RemoveAll(folder))
	write(t, folder+"/config.yaml", "maxWakes: 12")
	expect("12")
	write(t, folder+"/config.yaml", "maxWakes: 13")
	expect("13")
}

func TestWatchFollowsLinks(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	write(t, home+"/a/config.yaml", "maxWakes: 10")
	write(t, home+"/b/config.yaml", "maxWakes: 20")
	must(t, os.Symlink(home+"/a", home+"/dotfiles"))
	must(t, os.Mkdir(home+"/config", 0o700))
	must(t, os.Symlink("../dotfiles/config.yaml", home+"/config/config.yaml"))
	expect := watch(t, home+"/config/config.yaml")

	write(t, home+"/a/config.yaml", "maxWakes: 11")
	expect("11")
	must(t, os.Symlink("b", home+"/next"))
	must(t, os.Rename(home+"/next", home+"/dotfiles"))
	expect("20")
	write(t, home+"/b/config.yaml", "maxWakes: 21")
	expect("21")
}

func TestWatchIsNotHeldUpByABusyNeighbour(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	expect := watch(t, home+"/config.yaml")
	stopped := make(chan struct{})
	t.Cleanup(func() { <-stopped })
	go func() {
		defer close(stopped)
		for t.Context().Err() == nil {
			if err := os.WriteFile(home+"/state.db", nil, 0o600); err != nil {
				t.Error(err)
			}
			time.Sleep(time.Millisecond)
		}
	}()
	write(t, home+"/config.yaml", "maxWakes: 10")
	expect("10")
}

func TestOnlyADifferentOutcomeIsReported(t *testing.T) {
	reports := 0
	w := watcher{path: t.TempDir() + "/config.yaml", changed: func(session.Settings, error) { reports++ }}
	for _, step := range []struct {
		text    string
		reports int
	}{{"maxWakes: 5", 1}, {"maxWakes: 5 # more", 1}, {"maxWakes: x", 2}, {"maxWakes: y", 2}, {"maxWake: 5", 3}, {"maxWakes: 5", 4}} {
		write(t, w.path, step.text)
		if w.reload(nil); reports != step.reports {
			t.Fatalf("after %q: %d reports, want %d", step.text, reports, step.reports)
		}
	}
}
