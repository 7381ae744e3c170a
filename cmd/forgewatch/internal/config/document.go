package config

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

const (
	maxProblems = 10
	// These bound the parser's work, and that of following aliases.
	maxKeyBytes = 64
	maxTokens   = 10_000
	maxItems    = 10_000
)

// document is one YAML file being read, and the problems found in it.
type document struct {
	path     string
	anchors  map[string]ast.Node
	items    int
	problems []error
}

func (d *document) report(line int, problem string) {
	if len(d.problems) < maxProblems {
		d.problems = append(d.problems, fmt.Errorf("%s:%d: %s", d.path, line, problem))
	}
}

// isSoundAfter reports whether read found no problem.
func (d *document) isSoundAfter(read func()) bool {
	before := len(d.problems)
	read()
	return len(d.problems) == before
}

func (d *document) err() error { return errors.Join(d.problems...) }

// parse returns the top node, which is empty if the text is not YAML.
func (d *document) parse(text string) node {
	d.anchors = map[string]ast.Node{}
	top := node{doc: d, key: "the file", line: 1}
	// The lexer miscounts lines that end in CRLF.
	tokens := lexer.Tokenize(strings.ReplaceAll(text, "\r\n", "\n"))
	for i, t := range tokens {
		if i == maxTokens {
			d.report(t.Position.Line, fmt.Sprintf("the file has more than %d keys, values, marks and comments; shorten it", maxTokens))
			return top
		}
		if t.Type == token.AliasType && (t.Next == nil || t.Next.Indicator != token.NotIndicator || t.Next.Position.Line != t.Position.Line) {
			d.report(t.Position.Line, `a bare * is not valid YAML; put quotes around it, as in "*"`)
			return top
		}
		if t.NextType() == token.MappingValueType && len(t.Value) > maxKeyBytes {
			lines := strings.Split(text, "\n") // The token has lost any tab before it.
			source := lines[min(max(t.Position.Line, 1), len(lines))-1]
			d.report(t.Position.Line, "the text before the colon is too long to be a key; "+remedyFor(source, "check the indentation, or put quotes around the value"))
			return top
		}
	}
	parsed, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		d.report(syntaxProblem(err))
		return top
	}
	for _, part := range parsed.Docs {
		if _, isDirective := part.Body.(*ast.DirectiveNode); isDirective || part.Body == nil {
			continue
		}
		if top.value != nil {
			d.report(part.Body.GetToken().Position.Line, "a second YAML document begins here; remove the --- before it")
			break
		}
		for _, found := range ast.Filter(ast.AnchorType, part.Body) {
			if anchor, ok := found.(*ast.AnchorNode); ok {
				name := anchor.Name.GetToken()
				if _, taken := d.anchors[name.Value]; taken {
					d.report(name.Position.Line, "an earlier anchor has this name; rename one")
				}
				d.anchors[name.Value] = anchor.Value
			}
		}
		top = top.child(top.key, part.Body)
	}
	return top
}

// syntaxProblem does not use the parser's words, which quote the file.
func syntaxProblem(err error) (line int, problem string) {
	at := &token.Token{Position: &token.Position{Line: 1}}
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		at = syntax.GetToken()
	}
	const usual = `check the indentation, write "key: value", close each bracket and quote, and put quotes around a value that has [ ] or ": " in it`
	return at.Position.Line, "this is not valid YAML; " + remedyFor(at.Origin, usual)
}

// remedyFor returns the remedy for a known slip in some source, and else the one given.
func remedyFor(source, remedy string) string {
	switch {
	case strings.HasPrefix(strings.TrimSpace(source), "@"):
		remedy = "put quotes around a name that begins with @, or leave the @ out"
	case strings.HasPrefix(strings.TrimSpace(source), "`"):
		remedy = "remove the backticks, which belong to Markdown"
	case strings.Contains(source, "\u00a0"):
		remedy = "replace the no-break space with a plain one"
	case strings.Contains(source, "\t"):
		remedy = "indent with spaces, not tabs"
	}
	return remedy
}

// node is a value, with the key and line to blame if it is wrong. A method that
// finds it wrong reports that to the document, and its result is then not used.
type node struct {
	doc   *document
	key   string
	line  int
	value ast.Node
}

func (n node) fail(problem string) {
	if n.isEmpty() {
		problem = "has no value, but " + problem
	}
	n.doc.report(n.line, n.key+" "+problem)
}

func (n node) child(key string, value ast.Node) node {
	child := node{n.doc, key, value.GetToken().Position.Line, value}
	switch v := value.(type) {
	case *ast.AnchorNode:
		child.value = v.Value
	case *ast.AliasNode:
		if anchored, ok := n.doc.anchors[v.Value.GetToken().Value]; ok {
			child.value = anchored
		}
	}
	return child
}

func (n node) isEmpty() bool { return n.value == nil || n.value.Type() == ast.NullType }

// mapping gives each value to the reader of its key.
func (n node) mapping(readers map[string]reader) {
	mapping, ok := n.value.(*ast.MappingNode)
	if !ok {
		if !n.isEmpty() {
			n.fail(`must be made of "key: value" lines, with a space after each colon`)
		}
		return
	}
	type use struct {
		key   string
		line  int
		value any
	}
	seen := map[string]use{}
	for _, pair := range mapping.Values {
		if len(n.doc.problems) == maxProblems {
			return
		}
		key := n.child("", pair.Key)
		name := key.text()
		usual := cmp.Or(aliases[name], name)
		read, known := readers[usual]
		if !known {
			n.doc.report(key.line, unknownKey(name, readers))
			continue
		}
		value := n.child(name, pair.Value)
		value.line = key.line
		now := use{name, key.line, read(value)}
		if earlier, ok := seen[usual]; ok && !reflect.DeepEqual(earlier.value, now.value) {
			value.fail(fmt.Sprintf("differs from %s on line %d, which is the same setting; keep one", earlier.key, earlier.line))
		}
		seen[usual] = now
	}
}

// list returns a sequence's items. A lone value is a list of one.
func (n node) list() []node {
	if n.isEmpty() {
		return nil
	}
	sequence, ok := n.value.(*ast.SequenceNode)
	if !ok {
		return []node{n}
	}
	if n.doc.items += len(sequence.Values); n.doc.items > maxItems {
		n.fail(fmt.Sprintf("takes the file's lists past %d items; shorten them", maxItems))
		return nil
	}
	items := make([]node, len(sequence.Values))
	for i, value := range sequence.Values {
		items[i] = n.child(n.key, value)
	}
	return items
}

// literal returns a scalar as it was written, so that 007 keeps its zeros.
func (n node) literal() (string, bool) {
	switch v := n.value.(type) {
	case *ast.LiteralNode:
		return v.Value.Value, true
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
		return v.GetToken().Value, true
	}
	return "", false
}

// text returns a scalar without stray spaces, and "" for any other value.
func (n node) text() string {
	text, _ := n.literal()
	return strings.TrimSpace(text)
}
