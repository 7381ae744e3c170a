package configfile

import (
	"slices"
	"strings"
)

// Delete takes a key out of a top-level table, whoever wrote it, with the
// tables below it. It reports false, and changes nothing, if whole lines cannot
// do that, as with an inline table.
func (f *File) Delete(name, key string) bool {
	others := func(lines []string) (values table, had, valid bool) {
		values, err := decode(lines)
		owner, _ := values[name].(table)
		_, had = owner[key]
		delete(owner, key)
		return values, had, err == nil
	}
	want, _, _ := others(f.lines)
	lines := f.lines
	for i, line := range slices.Backward(f.lines) {
		if !strings.Contains(line, key) || isRemark(line) {
			continue
		}
		from, to := extent(lines, i)
		rest := slices.Delete(slices.Clone(lines), from, to)
		if values, _, valid := others(rest); valid && same(name, values, want) {
			lines = rest
		}
	}
	_, left, _ := others(lines)
	return !left && f.become(lines)
}

// extent returns the range of line i or, for a header, of its table and the
// blank line before it. Comments after the last key belong to what follows.
func extent(lines []string, i int) (from, to int) {
	from, to = i, i+1
	if !isHeader(lines[i]) {
		return from, to
	}
	for next := to; next < len(lines) && !isHeader(lines[next]); next++ {
		if !isRemark(lines[next]) {
			to = next + 1
		}
	}
	if from > 0 && strings.TrimSpace(lines[from-1]) == "" {
		from--
	}
	return from, to
}

// isRemark reports whether a line is blank or a comment.
func isRemark(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}
