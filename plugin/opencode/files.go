package opencode

import (
	"embed"
	"encoding/json"
	"io/fs"

	"github.com/forgewatch/forgewatch/plugin/internal/install"
)

//go:embed files
var embedded embed.FS

// pluginFiles is the plugin, with the command by which it starts forgewatch.
func pluginFiles(command []string) (install.Files, error) {
	source, err := fs.Sub(embedded, "files")
	if err != nil {
		return nil, err
	}
	all, err := install.ReadFiles(source)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(command)
	all["command.json"] = string(data) + "\n"
	return all, err
}
