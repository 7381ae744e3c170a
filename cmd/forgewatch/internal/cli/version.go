package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/forgewatch/forgewatch/rpc"
)

type version struct{ json bool }

func newVersion(e *env) *cobra.Command {
	var v version
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  forgewatch version\n  forgewatch version --json",
		Args:    cobra.NoArgs,
		RunE:    e.runs(v.run),
	}
	cmd.Flags().BoolVar(&v.json, "json", false, "print the version and the protocol as JSON")
	return cmd
}

func (v *version) run(_ context.Context, e *env) error {
	if v.json {
		return e.printJSON(struct {
			Version  string `json:"version"`
			Protocol int    `json:"protocol"`
		}{e.Version, rpc.Protocol})
	}
	return e.print("forgewatch " + e.Version + "\n")
}
