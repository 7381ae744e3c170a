// Forgewatch follows the pull requests that coding agents work on, and wakes
// an agent when one of them needs it. Run "forgewatch help" for its commands.
package main

import (
	"context"
	"os"

	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/build"
	"github.com/forgewatch/forgewatch/cmd/forgewatch/internal/cli"
)

// version is stamped with -ldflags "-X main.version=v1.2.3".
var version string

func main() {
	app := cli.App{
		Version: build.Version(version),
		Forges:  forges,
		Hosts:   hosts,
		Stdin:   os.Stdin,
		Stdout:  os.Stdout,
		Stderr:  os.Stderr,
	}
	os.Exit(app.Run(context.Background(), os.Args[1:]))
}
