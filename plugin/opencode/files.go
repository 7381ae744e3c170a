package opencode

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
)

//go:embed files
var embedded embed.FS

// files holds contents by slash-separated path.
type files map[string]string

// pluginFiles is the plugin, with the command by which it starts forgewatch.
func pluginFiles(command []string) (files, error) {
	source, err := fs.Sub(embedded, "files")
	if err != nil {
		return nil, err
	}
	all, err := readFiles(source)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(command)
	all["command.json"] = string(data) + "\n"
	return all, err
}

func readFiles(source fs.FS) (files, error) {
	all := files{}
	return all, fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(source, path)
		all[path] = string(data)
		return err
	})
}

// areIn reports whether dir holds exactly these files.
func (f files) areIn(dir string) bool {
	present, err := readFiles(os.DirFS(dir))
	return err == nil && maps.Equal(f, present)
}

// replace swaps dir for a folder of these files, prepared under scratch. A
// running OpenCode reloads on each change, and must not see two versions mixed.
func (f files) replace(dir, scratch string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(scratch, ".forgewatch-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)

	fresh, old := filepath.Join(staging, "new"), filepath.Join(staging, "old")
	for name, content := range f {
		path := filepath.Join(fresh, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	if err := os.Rename(dir, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(fresh, dir); err != nil {
		_ = os.Rename(old, dir) // there may have been none
		return err
	}
	return nil
}
