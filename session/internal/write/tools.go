package write

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/forgewatch/forgewatch/session/policy"
)

// Tool is one of the tools that write to a forge.
type Tool struct {
	Name, Description, Schema string

	ops     []policy.Op
	prepare func(*Plan, json.RawMessage, Rights) error
}

const urlSchema = `"url": {"type": "string", "description": "The full URL of the issue, pull request or merge request. The default is this session's only target."}`

var tools = []Tool{{
	Name:        "update_labels",
	Description: "Add and remove labels on this session's own issue, pull request or merge request, as far as the user allows. One refused label refuses the whole call.",
	Schema: `{"type": "object", "properties": {` + urlSchema + `,
		"add": {"type": "array", "items": {"type": "string"}, "description": "Names of labels that the repository already has."},
		"remove": {"type": "array", "items": {"type": "string"}}}}`,
	ops:     []policy.Op{policy.LabelAdd, policy.LabelRemove},
	prepare: prepareLabels,
}, {
	Name:        "post_comment",
	Description: "Post a comment, reply to one, or edit one of your own, as far as the user allows. forgewatch adds your marker.",
	Schema: `{"type": "object", "required": ["body"], "properties": {` + urlSchema + `,
		"body": {"type": "string", "description": "Markdown."},
		"reply_to": {"type": "string", "description": "The URL of the comment to answer."},
		"edit": {"type": "string", "description": "The URL of your own comment whose text body replaces. It keeps its marker."},
		"marker": {"type": "string", "description": "A name for the kind of comment, if an allowance asks for one."}}}`,
	ops:     []policy.Op{policy.Comment, policy.CommentEdit},
	prepare: prepareComment,
}, {
	Name:        "create_issue",
	Description: "Open an issue in the repository of this session's target, as far as the user allows.",
	Schema: `{"type": "object", "required": ["title", "body"], "properties": {
		"title": {"type": "string"},
		"body": {"type": "string", "description": "Markdown."},
		"url": {"type": "string", "description": "One of the targets. Needed only if they are in several repositories."}}}`,
	ops:     []policy.Op{policy.CreateIssue},
	prepare: prepareIssue,
}}

// IsTool reports whether a name is one of this package's tools, offered or not.
func IsTool(name string) bool {
	return slices.ContainsFunc(tools, func(tool Tool) bool { return tool.Name == name })
}

// Tools returns those that a policy has a use for.
func Tools(p policy.Policy) []Tool {
	return slices.DeleteFunc(slices.Clone(tools), func(tool Tool) bool {
		return !slices.ContainsFunc(tool.ops, func(op policy.Op) bool {
			return slices.ContainsFunc(policy.Scopes(), func(scope policy.Scope) bool { return p.Mentions(scope, op) })
		})
	})
}

// Guidance tells a model what it may and may not write. It is empty if that is nothing.
func Guidance(p policy.Policy) string {
	var names []string
	for _, tool := range Tools(p) {
		names = append(names, tool.Name)
	}
	if len(names) == 0 {
		return ""
	}
	return "\nWith " + strings.Join(names, ", ") + " you may write the following and nothing else. " +
		"claimed is this session's target, repository any other item of its repository, and other the rest.\n- " +
		strings.Join(p.Describe(), "\n- ") +
		"\nIn a turn that forgewatch started, claimed is only what its message is about, and failed CI alone allows no label change. " +
		"Protected labels are always refused. Do not make a refused write in another way: propose it instead."
}
