package checkout

import (
	"cmp"
	"strings"
)

// repository is what git says of a working tree.
type repository struct {
	root, branch string
	config       config
	// remoteRefs has each remote's HEAD and its branch of our name, if they exist.
	// A symbolic ref maps to its target.
	remoteRefs map[string]string
}

func (r repository) branchSetting(name string) string {
	return r.config.last("branch." + r.branch + "." + name)
}

// trackedRemote returns a remote's name or URL, or "" if the branch tracks none.
func (r repository) trackedRemote() string {
	if remote := r.branchSetting("remote"); remote != "." {
		return remote
	}
	return ""
}

func (r repository) trackedBranch() string {
	if name, ok := strings.CutPrefix(r.branchSetting("merge"), branchRefs); ok {
		return name
	}
	return ""
}

func (r repository) pushRemote() string {
	if chosen := cmp.Or(r.branchSetting("pushremote"), r.config.last("remote.pushdefault")); chosen != "" {
		return chosen
	}
	tracked := r.trackedRemote()
	if tracked == "" {
		if remotes := r.config.remotes(); len(remotes) == 1 {
			return remotes[0]
		}
		return "origin"
	}
	// A branch begun from upstream/main goes on tracking it after "git push origin".
	if r.trackedBranch() != r.branch && r.isTrunk(tracked, r.trackedBranch()) && !r.isPushedTo(tracked) && r.isPushedTo("origin") {
		return "origin"
	}
	return tracked
}

func (r repository) pushedName(remote string) string {
	if r.branch == "" {
		return ""
	}
	for _, refspec := range r.config.all("remote." + remote + ".push") {
		if name, ok := destination(refspec, r.branch); ok {
			return name
		}
	}
	// Tracking another name may mean only that the branch began there.
	tracked := r.trackedBranch()
	if remote != r.trackedRemote() || tracked == "" || r.isTrunk(remote, tracked) {
		return r.branch
	}
	mode := r.config.last("push.default")
	if mode != "upstream" && mode != "tracking" && r.isPushedTo(remote) {
		return r.branch
	}
	return tracked
}

// destination returns the branch that a refspec pushes a branch to.
func destination(refspec, branch string) (string, bool) {
	from, to, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
	from, to = strings.TrimPrefix(from, branchRefs), strings.TrimPrefix(to, branchRefs)
	if to == "" || strings.HasPrefix(to, "refs/") {
		return "", false
	}
	before, after, isPattern := strings.Cut(from, "*")
	if !isPattern {
		return to, from == branch || from == "HEAD"
	}
	middle, begins := strings.CutPrefix(branch, before)
	middle, ends := strings.CutSuffix(middle, after)
	return strings.Replace(to, "*", middle, 1), begins && ends
}

func (r repository) isPushedTo(remote string) bool {
	_, ok := r.remoteRefs[remoteRefs+remote+"/"+r.branch]
	return ok
}

// defaultBranch returns "" if git has no record of it.
func (r repository) defaultBranch(remote string) string {
	folder := remoteRefs + remote + "/"
	return strings.TrimPrefix(r.remoteRefs[folder+"HEAD"], folder)
}

// isTrunk reports whether a remote's branch is one that others start from.
func (r repository) isTrunk(remote, branch string) bool {
	return branch != "" && branch == r.defaultBranch(remote) || branch == "main" || branch == "master" || branch == "develop"
}

func (r repository) isDefault() bool {
	if name := cmp.Or(r.defaultBranch(r.trackedRemote()), r.defaultBranch(r.pushRemote()), r.defaultBranch("upstream")); name != "" {
		return r.branch == name
	}
	return r.branch == "main" || r.branch == "master"
}
