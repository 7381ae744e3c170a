package task

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/forgewatch/forgewatch/session/internal/task/internal/document"
)

const maxAttempts = 4

var errMoved = errors.New("the file changed")

// change works out a task's new content. It is called again if the file changes meanwhile.
type change func(name string, doc *document.Document) (*document.Document, error)

// update applies a change to the task, and reports whether that wrote anything.
func (f *Folder) update(ctx context.Context, root *os.Root, id string, apply change) (bool, error) {
	for attempt := 1; ; attempt++ {
		name, err := f.find(ctx, root, id)
		if err != nil {
			return false, err
		}
		written, err := f.rewrite(root, name, id, apply)
		switch {
		case err == nil:
			return written, nil
		case !errors.Is(err, errMoved) && !errors.Is(err, fs.ErrNotExist):
			return false, inFile(name, err)
		case attempt == maxAttempts:
			return false, fmt.Errorf("%s keeps changing, so nothing was written; try again in a moment", shown(name))
		}
		f.index = nil
	}
}

func (f *Folder) rewrite(root *os.Root, name, id string, apply change) (bool, error) {
	source, err := f.read(root, name)
	if err != nil {
		return false, err
	}
	doc, err := document.Parse(source)
	if errors.Is(err, document.ErrNoFrontMatter) || err == nil && !strings.EqualFold(doc.Get(keyIdentifier).Word(), id) {
		return false, errMoved
	}
	if err != nil {
		return false, err
	}
	if doc, err = apply(name, doc); err != nil || doc.String() == source {
		return false, err
	}
	delete(f.index, name)
	return true, f.replace(root, name, source, doc.String())
}

// read returns a file's bytes, stopping just past the limit.
func (f *Folder) read(root *os.Root, name string) (string, error) {
	defer f.afterRead(name)
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a pipe put in its place must not block
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, document.MaxBytes+1))
	return string(data), err
}

// replace swaps the file's content at once, unless it is no longer old.
func (f *Folder) replace(root *os.Root, name, old, content string) error {
	info, err := root.Lstat(name)
	if err != nil {
		return err
	}
	temporary := path.Join(path.Dir(name), ".forgewatch-"+rand.Text())
	file, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = root.Remove(temporary) }() // already gone after the rename
	keepOwner(file, info)
	_, err = file.WriteString(content)
	if err := errors.Join(err, file.Chmod(info.Mode()), file.Sync(), file.Close()); err != nil {
		return err
	}

	f.beforeReplace(name)
	if latest, err := f.read(root, name); err != nil {
		return err
	} else if latest != old {
		return errMoved
	}
	if err := root.Rename(temporary, name); err != nil {
		return err
	}
	if dir, err := root.Open(path.Dir(name)); err == nil {
		_ = dir.Sync() // the write stands even where a folder cannot be synced
		dir.Close()
	}
	return nil
}
