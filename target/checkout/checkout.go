// Package checkout reads which branch a directory has checked out, and where
// that branch is pushed. It changes nothing and contacts no remote.
package checkout

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/forgewatch/forgewatch/forge"
)

// Checkout is one reading of a working tree. It is comparable, and zero outside
// a repository.
type Checkout struct {
	// Root is the top of the working tree, with symbolic links resolved.
	Root string
	// Branch is empty when HEAD is detached.
	Branch string
	// PushedName is the branch's name in Head, now or once it is pushed.
	PushedName string
	// IsDefault reports whether Branch is its remote's default branch. Where git
	// has no record of that, main and master count.
	IsDefault bool
	// Head is where the branch is pushed, and Base is where its pull requests
	// would live. Each is zero if there is no such remote or it is a local path.
	Head, Base forge.Remote
}

// Read returns the checkout that holds a directory. A directory that is gone,
// or is in no working tree, gives the zero Checkout and no error.
func Read(ctx context.Context, directory string) (Checkout, error) {
	if !isDirectory(directory) {
		return Checkout{}, nil
	}
	repo, err := readRepository(ctx, directory)
	if errors.Is(err, errNoWorkTree) || err != nil && !isDirectory(directory) {
		return Checkout{}, nil
	}
	if err != nil {
		return Checkout{}, err
	}

	pushRemote := repo.pushRemote()
	hosts := sshHosts{}
	checkout := Checkout{
		Root:       repo.root,
		Branch:     repo.branch,
		PushedName: repo.pushedName(pushRemote),
		IsDefault:  repo.isDefault(),
		Head:       hosts.resolve(ctx, parseRemote(repo.config.pushURL(pushRemote))),
	}
	checkout.Base = checkout.Head
	// The push remote comes last, as it may fetch from one place and push to another.
	for _, name := range []string{repo.trackedRemote(), "upstream", pushRemote} {
		remote := hosts.resolve(ctx, parseRemote(repo.config.fetchURL(name)))
		if remote != (forge.Remote{}) && !sameRepository(remote, checkout.Head) {
			checkout.Base = remote
			break
		}
	}
	if err := ctx.Err(); err != nil { // An SSH alias may be unresolved.
		return Checkout{}, err
	}
	return checkout, nil
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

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
