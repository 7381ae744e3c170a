// Package install is what the hosts' installers share.
package install

import (
	"strings"

	"github.com/forgewatch/forgewatch/plugin"
)

// Job is one run of an installer. Its methods add each change to Report, and in
// a dry run do only that.
type Job struct {
	plugin.Environment
	Report plugin.Report
}

func (j *Job) change(verb, object string, apply func() error) error {
	if !j.DryRun {
		if err := apply(); err != nil {
			return err
		}
	}
	j.Report.Changes = append(j.Report.Changes, plugin.Change{Verb: verb, Object: object})
	return nil
}

// Quote returns the line on which a POSIX shell runs command with more arguments.
func Quote(command []string, more ...string) string {
	var words []string
	for _, list := range [][]string{command, more} {
		for _, word := range list {
			if word == "" || strings.Trim(word, plainCharacters) != "" {
				word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
			}
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./@"
