// Package codex joins forgewatch to the Codex CLI. An MCP server gives it the
// tools and the footer, hooks report prompts and commands, and a resident client
// of Codex's app-server sets titles and wakes threads.
package codex

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/forgewatch/forgewatch/plugin"
)

const (
	hostName = "codex"
	// ourName names the marketplace, the plugin and its MCP server.
	ourName      = "forgewatch"
	pluginID     = ourName + "@" + ourName
	homeVariable = "CODEX_HOME"
)

// Host returns the bridge to Codex and its installer.
func Host() plugin.Host {
	return plugin.Host{
		Name: hostName, Title: "Codex",
		Found: found, Install: installPlugin, Remove: removePlugin,
		Resume: func(id string) []string { return []string{"codex", "resume", id} },
		Hook:   runHook, MCP: serveMCP, Resident: reside,
	}
}

// digest is a short name for a text.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}
