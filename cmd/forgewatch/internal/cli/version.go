package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func newVersion(e *env) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  forgewatch version",
		Args:    cobra.NoArgs,
		RunE: e.runs(func(_ context.Context, e *env) error {
			return e.print("forgewatch " + e.Version + "\n")
		}),
	}
}
