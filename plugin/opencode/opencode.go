// Package opencode installs forgewatch's plugin into OpenCode 2. The plugin is
// the TypeScript under files/, which OpenCode compiles itself.
package opencode

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/forgewatch/forgewatch/plugin"
)

// Host returns the installer for OpenCode.
func Host() plugin.Host {
	return plugin.Host{Name: "opencode", Title: "OpenCode", Found: found, Install: install, Remove: remove}
}

func configDir(env plugin.Environment) string {
	base := env.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(base) {
		base = filepath.Join(env.HomeDir, ".config")
	}
	return filepath.Join(base, "opencode")
}

// pluginDir belongs to forgewatch as a whole.
func pluginDir(env plugin.Environment) string {
	return filepath.Join(configDir(env), "plugins", "forgewatch")
}

func found(env plugin.Environment) bool {
	if _, err := os.Stat(configDir(env)); err == nil {
		return true
	}
	for _, dir := range filepath.SplitList(env.Getenv("PATH")) {
		if _, err := exec.LookPath(filepath.Join(dir, "opencode")); err == nil && filepath.IsAbs(dir) {
			return true
		}
	}
	return false
}

func install(_ context.Context, env plugin.Environment) (plugin.Report, error) {
	report := plugin.Report{Warnings: olderPlugins(configDir(env))}
	wanted, err := pluginFiles(env.Command)
	if err != nil {
		return report, err
	}
	dir := pluginDir(env)
	if wanted.areIn(dir) {
		return report, nil
	}
	if !env.DryRun {
		if err := wanted.replace(dir, configDir(env)); err != nil {
			return report, fmt.Errorf("write the OpenCode plugin: %w; make sure that you can write to %s", err, filepath.Dir(dir))
		}
	}
	report.Changes = []plugin.Change{{Verb: "write", Object: dir}}
	report.Next = []string{"Start OpenCode, or run `opencode reload` if it is running, and ask the agent to work on a pull request."}
	return report, nil
}

func remove(_ context.Context, env plugin.Environment) (plugin.Report, error) {
	dir := pluginDir(env)
	if _, err := os.Lstat(dir); os.IsNotExist(err) {
		return plugin.Report{}, nil
	}
	if !env.DryRun {
		if err := os.RemoveAll(dir); err != nil {
			return plugin.Report{}, fmt.Errorf("remove the OpenCode plugin: %w", err)
		}
	}
	return plugin.Report{
		Changes:  []plugin.Change{{Verb: "remove", Object: dir}},
		Warnings: leftoverEntries(configDir(env)),
	}, nil
}
