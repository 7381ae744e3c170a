package claude

import (
	"crypto/sha256"
	"encoding/json"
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
