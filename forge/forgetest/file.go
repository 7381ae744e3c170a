package forgetest

import "strings"

// file is on a repository's default branch.
type file struct {
	// content is the target, if it is a symbolic link.
	content string
	symlink bool
}

// SetFile commits a file to the default branch.
func (r *Repo) SetFile(path, content string) {
	defer r.forge.lock()()
	r.files[path] = file{content: content}
}

// SetSymlink commits a symbolic link to the default branch.
func (r *Repo) SetSymlink(path, target string) {
	defer r.forge.lock()()
	r.files[path] = file{content: target, symlink: true}
}

func (r *Repo) hasDirectory(path string) bool {
	for name := range r.files {
		if strings.HasPrefix(name, path+"/") {
			return true
		}
	}
	return false
}
