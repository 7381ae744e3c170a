package opencode

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"
)

// replaced names the plugins whose job forgewatch does.
var replaced = []string{"opencode-forge-session-title", "opencode-forgekeeper"}

// olderPlugins warns of each replaced plugin that OpenCode would load too.
func olderPlugins(configDir string) []string {
	var warnings []string
	warn := func(specifier, remedy string) {
		for _, name := range replaced {
			if strings.Contains(strings.ToLower(specifier), name) {
				warnings = append(warnings, fmt.Sprintf("OpenCode also loads %s, whose job forgewatch does. %s, and restart OpenCode.", name, remedy))
			}
		}
	}
	for _, entry := range configuredPlugins(configDir) {
		warn(entry.specifier, fmt.Sprintf("Take %q out of %s", entry.specifier, entry.file))
	}
	for _, folder := range []string{"plugins", "plugin"} {
		entries, _ := os.ReadDir(filepath.Join(configDir, folder)) // either may be absent
		for _, entry := range entries {
			warn(entry.Name(), "Remove "+filepath.Join(configDir, folder, entry.Name()))
		}
	}
	return warnings
}

// leftoverEntries warns of the entries that the user wrote to give our plugin options.
func leftoverEntries(configDir string) []string {
	var warnings []string
	for _, entry := range configuredPlugins(configDir) {
		if strings.HasSuffix(path.Clean(filepath.ToSlash(entry.specifier)), "plugins/forgewatch") {
			warnings = append(warnings, fmt.Sprintf("%s still names the plugin. Take %q out of it.", entry.file, entry.specifier))
		}
	}
	return warnings
}

type configuredPlugin struct{ file, specifier string }

// configuredPlugins lists what the user's global configuration loads. A file
// that cannot be read loads nothing, and OpenCode reports that itself.
func configuredPlugins(configDir string) []configuredPlugin {
	var all []configuredPlugin
	for _, name := range []string{"opencode.json", "opencode.jsonc", "cli.json"} {
		file := filepath.Join(configDir, name)
		data, err := os.ReadFile(file)
		if err == nil {
			data, err = hujson.Standardize(bytes.TrimPrefix(data, []byte("\uFEFF")))
		}
		var config struct{ Plugins, Plugin []any }
		if err != nil || json.Unmarshal(data, &config) != nil {
			continue
		}
		for _, entry := range append(config.Plugins, config.Plugin...) {
			// A leading minus turns a plugin off.
			if specifier := specifierOf(entry); !strings.HasPrefix(specifier, "-") {
				all = append(all, configuredPlugin{file, specifier})
			}
		}
	}
	return all
}

// specifierOf reads an entry of the forms "NAME", {"package": "NAME"} and ["NAME", options].
func specifierOf(entry any) string {
	switch entry := entry.(type) {
	case string:
		return entry
	case map[string]any:
		return specifierOf(entry["package"])
	case []any:
		if len(entry) > 0 {
			return specifierOf(entry[0])
		}
	}
	return ""
}
