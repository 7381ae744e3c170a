// Package checkout reads which branch a directory has checked out, and where
// that branch is pushed. It changes nothing and contacts no remote.
package checkout

import (
	"context"
	"errors"
	"os"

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
