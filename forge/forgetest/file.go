package forgetest

import "strings"

// SetFile commits a file to the default branch.
func (r *Repo) SetFile(path, content string) {
	defer r.forge.lock()()
	r.files[path] = content
}

func (r *Repo) hasDirectory(path string) bool {
	for name := range r.files {
		if strings.HasPrefix(name, path+"/") {
			return true
		}
	}
	return false
}
