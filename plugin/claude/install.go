package claude

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/forgewatch/forgewatch/plugin"
	"github.com/forgewatch/forgewatch/plugin/internal/install"
)

// Claude Code's commands add our entries to these sections of the settings.
const (
	marketplacesKey = "extraKnownMarketplaces"
	pluginsKey      = "enabledPlugins"
)

// installation is what one configuration of Claude Code has of forgewatch.
type installation struct {
	install.Job
	configDir string
	// settings are as they were before any change.
	settings settingsFile
	// folder is where our marketplace belongs, and knownFolder where Claude Code has one of that name.
	folder, knownFolder string
	known               bool
	// version is that of the installed plugin, or "".
	version string
}

// inspect reads Claude Code's records itself, since its commands write files even when they only list.
func inspect(env plugin.Environment) (*installation, error) {
	configDir := env.Getenv("CLAUDE_CONFIG_DIR")
	// Each configuration has its own marketplace, so that removing one leaves the others working.
	folder := filepath.Join(env.DataDir, name, fmt.Sprintf("%.4x", sha256.Sum256([]byte(filepath.Clean(configDir)))))
	if usual := filepath.Join(env.HomeDir, ".claude"); configDir == "" || filepath.Clean(configDir) == usual {
		configDir, folder = usual, filepath.Join(env.DataDir, name, "default")
	}
	if !filepath.IsAbs(configDir) {
		return nil, fmt.Errorf("CLAUDE_CONFIG_DIR is %q; make it an absolute path", configDir)
	}
	in := &installation{Job: install.Job{Environment: env}, configDir: configDir, folder: folder}

	var marketplaces map[string]struct{ InstallLocation string }
	readRecord(filepath.Join(configDir, "plugins", "known_marketplaces.json"), &marketplaces)
	known, ok := marketplaces[ours]
	in.knownFolder, in.known = known.InstallLocation, ok

	var installed struct {
		Plugins map[string][]struct{ Scope, Version string }
	}
	readRecord(filepath.Join(configDir, "plugins", "installed_plugins.json"), &installed)
	for _, each := range installed.Plugins[pluginID] {
		if each.Scope == "user" {
			in.version = each.Version
		}
	}
	return in, nil
}

// readRecord takes a record that it cannot read for empty. The commands that then run may be repeated.
func readRecord(path string, into any) {
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(data, into)
	}
}

func installPlugin(ctx context.Context, env plugin.Environment) (plugin.Report, error) {
	if !found(env) {
		return plugin.Report{}, errors.New("claude is not on PATH; install it or add its folder, and run setup again")
	}
	in, err := inspect(env)
	if err != nil {
		return plugin.Report{}, err
	}
	if in.settings, err = readSettings(in.configDir); err != nil {
		return plugin.Report{}, err
	}
	failure := in.register(ctx)
	err = errors.Join(failure, in.settings.save(&in.Job, func(settings object) error {
		if failure != nil {
			return nil
		}
		return wrapStatusLine(settings, env.Command)
	}))
	if in.settings.entry(pluginsKey, pluginID) == false {
		in.Report.Warnings = append(in.Report.Warnings, "the plugin is disabled in Claude Code; `claude plugin enable "+pluginID+"` turns it on")
	}
	if in.settings.values["disableAllHooks"] == true {
		in.Report.Warnings = append(in.Report.Warnings, "forgewatch works through hooks; take disableAllHooks out of "+in.settings.path)
	}
	if len(in.Report.Changes) > 0 {
		in.Report.Next = []string{"Start Claude Code, or restart it if it is running, and ask the agent to work on a pull request."}
	}
	return in.Report, err
}

func (in *installation) register(ctx context.Context) error {
	files, version := marketplace(in.Command)
	if _, err := in.WriteFolder(install.Folder{Path: in.folder, Files: files}); err != nil {
		return err
	}
	if in.knownFolder != in.folder || in.settings.entry(marketplacesKey, ours) == nil {
		if err := in.Run(ctx, name, "plugin", "marketplace", "add", in.folder); err != nil {
			return err
		}
	}
	if in.version == "" || in.settings.entry(pluginsKey, pluginID) == nil {
		if err := in.Run(ctx, name, "plugin", "install", pluginID); err != nil {
			return err
		}
	}
	if in.version != "" && in.version != version {
		return in.Run(ctx, name, "plugin", "update", pluginID)
	}
	return nil
}

func removePlugin(ctx context.Context, env plugin.Environment) (plugin.Report, error) {
	in, err := inspect(env)
	if err != nil {
		return plugin.Report{}, err
	}
	if in.settings, err = readSettings(in.configDir); err != nil {
		// Settings that never had forgewatch must not hold up its removal from other hosts.
		if !in.known && !bytes.Contains(in.settings.text, []byte(ours)) {
			err = nil
		}
		return plugin.Report{}, err
	}
	err = in.unregister(ctx)
	saved := in.settings.save(&in.Job, func(settings object) error {
		for section, key := range map[string]string{marketplacesKey: ours, pluginsKey: pluginID} {
			if members, ok := settings[section].(object); ok && err == nil && in.settings.entry(section, key) != nil {
				if delete(members, key); len(members) == 0 {
					delete(settings, section)
				}
			}
		}
		return unwrapStatusLine(settings)
	})
	return in.Report, errors.Join(err, saved)
}

// unregister runs no command once Claude Code itself is gone. Its records then name a plugin that is not enabled.
func (in *installation) unregister(ctx context.Context) error {
	if in.version != "" && found(in.Environment) {
		if err := in.Run(ctx, name, "plugin", "uninstall", pluginID); err != nil {
			return err
		}
	}
	if in.known && found(in.Environment) {
		if err := in.Run(ctx, name, "plugin", "marketplace", "remove", ours); err != nil {
			return err
		}
	}
	_, err := in.RemoveFolder(in.folder)
	if !in.DryRun {
		_ = os.Remove(filepath.Dir(in.folder)) // It stays while another configuration uses it.
	}
	return err
}
