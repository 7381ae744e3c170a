// Package configfile adds lines to a user's TOML file and takes them out again.
// Every other byte stays, and an edit stands only if the file then means what
// it should.
package configfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const (
	// mark ends each line that was added.
	mark = " # added by forgewatch setup"
	bom  = "\uFEFF"
)

type table = map[string]any

// File is a valid TOML document.
type File struct {
	bom     string
	newline string
	// lines keep their endings.
	lines  []string
	values table
}

// Parse reads a document, which may be empty.
func Parse(data []byte) (*File, error) {
	f := &File{newline: "\n"}
	text, marked := strings.CutPrefix(string(data), bom)
	if marked {
		f.bom = bom
	}
	if strings.Contains(text, "\r\n") {
		f.newline = "\r\n"
	}
	f.lines = slices.Collect(strings.Lines(text))
	var err error
	f.values, err = decode(f.lines)
	if problem, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := problem.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return f, err
}

// Bytes returns the document.
func (f *File) Bytes() []byte { return []byte(f.bom + strings.Join(f.lines, "")) }

// Get returns the value at a path of keys, or nil.
func (f *File) Get(path ...string) any {
	var value any = f.values
	for _, key := range path {
		parent, _ := value.(table)
		value = parent[key]
	}
	return value
}

// Add gives a top-level table a key that it lacks, with a value written in
// TOML. It reports false if no line can do that, as with an inline table.
func (f *File) Add(name, key, value string) bool {
	entry := key + " = " + value + mark + f.newline
	adds := func(lines []string) bool {
		values, err := decode(lines)
		added, _ := values[name].(table)
		if err != nil || added[key] == nil {
			return false
		}
		delete(added, key)
		return same(name, values, f.values) && f.become(lines)
	}
	lines := slices.Clone(f.lines)
	if last := len(lines) - 1; last >= 0 && !strings.HasSuffix(lines[last], "\n") {
		lines[last] += f.newline
	}
	for i, line := range lines {
		switch {
		case !strings.Contains(line, name):
		case isHeader(line) && adds(slices.Insert(slices.Clone(lines), i+1, entry)):
			return true
		case strings.HasPrefix(strings.TrimLeft(line, " \t\"'"), name) && adds(slices.Insert(slices.Clone(lines), i, name+"."+entry)):
			return true
		}
	}
	if len(lines) > 0 {
		lines = append(lines, f.newline)
	}
	return adds(append(lines, "["+name+"]"+mark+f.newline, entry))
}

// Remove takes out a key that [File.Add] added, and the table too if Add began
// it and it is now empty. It reports false for a key that the user wrote.
func (f *File) Remove(name, key string) bool {
	want, _ := decode(f.lines) // They are valid.
	if owner, ok := want[name].(table); ok {
		delete(owner, key)
	}
	removes := func(from, to int) bool {
		lines := slices.Delete(slices.Clone(f.lines), from, to)
		values, err := decode(lines)
		return err == nil && same(name, values, want) && f.become(lines)
	}
	removed := false
	for i, line := range f.lines {
		if strings.Contains(line, mark) && strings.Contains(line, key) && removes(i, i+1) {
			removed = true
			break
		}
	}
	header := slices.IndexFunc(f.lines, func(line string) bool { return strings.HasPrefix(line, "["+name+"]"+mark) })
	if header < 0 || !removed {
		return removed
	}
	from := header
	if from > 0 && strings.TrimSpace(f.lines[from-1]) == "" {
		from--
	}
	if !removes(from, header+1) {
		f.lines[header] = strings.Replace(f.lines[header], mark, "", 1)
	}
	return true
}

func (f *File) become(lines []string) bool {
	values, err := decode(lines)
	if err == nil {
		f.lines, f.values = lines, values
	}
	return err == nil
}

func isHeader(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "[") }

// same takes the named table, when it is empty, as absent.
func same(name string, a, b table) bool {
	pruned := func(values table) table {
		values = maps.Clone(values)
		if named, ok := values[name].(table); ok && len(named) == 0 {
			delete(values, name)
		}
		return values
	}
	// Printed, unlike compared, NaN equals itself.
	return fmt.Sprintf("%#v", pruned(a)) == fmt.Sprintf("%#v", pruned(b))
}

func decode(lines []string) (table, error) {
	values := table{}
	err := toml.Unmarshal([]byte(strings.Join(lines, "")), &values)
	return values, err
}
