// Package config reads config.yaml, a host's directory options, and lists of
// writes to judge.
//
// Its errors give the place and the remedy. They never repeat a value, which
// may be a secret.
package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/session"
)

const maxFileBytes = 1 << 20

// Load returns the settings in a file, whose servers must be of the given forges.
// No file, or an empty one, gives the defaults. An error has one line for each problem.
func Load(path string, forges []forge.Provider) (session.Settings, error) {
	text, err := readText(path)
	if err != nil {
		return session.Settings{}, err
	}
	doc := &document{path: path}
	f := file{Settings: session.DefaultSettings()}
	for _, provider := range forges {
		f.kinds = append(f.kinds, provider.Kind.Name)
	}
	doc.parse(text).mapping(f.keys())
	if len(doc.problems) > 0 {
		return session.Settings{}, doc.err()
	}
	f.Sites = slices.Concat(f.Sites, f.github.sites("github", "github.com"), f.gitlab.sites("gitlab", "gitlab.com"))
	return f.Settings, nil
}

func readText(path string) (string, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	// A link to nothing is an error, since the defaults may admit more people
	// than the missing file did.
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s: this is not a file, nor a link to one; replace or remove it", path)
	}
	source, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("%w; make the file readable", err)
	}
	defer source.Close()
	return decode(path, source)
}

func decode(name string, source io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(source, maxFileBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxFileBytes {
		return "", fmt.Errorf("%s: the file is larger than 1 MiB; shorten it", name)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return string(data), err
}
