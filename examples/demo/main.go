// Demo is a tour of forgewatch that needs no account and no network. It builds
// the real binary, and runs its daemon and dashboard in a temporary folder
// against fake forges and scripted agents. With no terminal, it prints the tour.
//
//	go run ./examples/demo
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/charmbracelet/x/term"
)

const disclaimer = "Fake forges and scripted agents; forgewatch itself is real."

func main() {
	log.SetFlags(0)
	log.SetPrefix("demo: ")
	if len(os.Args) > 1 {
		log.Fatal("this takes no arguments; run: go run ./examples/demo")
	}
	if runtime.GOOS == "windows" {
		log.Fatal("this needs Linux or macOS; on Windows, run it in WSL")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A reader that leaves, as `head` does, must not prevent the cleanup.
	signal.Ignore(syscall.SIGPIPE)
	present := printTour
	if term.IsTerminal(os.Stdin.Fd()) && term.IsTerminal(os.Stdout.Fd()) {
		present = showTour
	}
	err := run(ctx, os.Stdout, present)
	stop()
	if err != nil && !errors.Is(err, syscall.EPIPE) {
		log.Fatal(err)
	}
}

// run sets the stage, presents the tour, and leaves nothing behind. The end of ctx is no failure.
func run(ctx context.Context, out io.Writer, present func(context.Context, *stage, io.Writer) error) error {
	fmt.Fprintf(out, "SIMULATED: %s\nBuilding forgewatch; the first time, that can take a minute.\n", disclaimer)
	s, err := newStage()
	if err != nil {
		return err
	}
	if err = s.open(ctx); err == nil {
		err = present(ctx, s, out)
	}
	if ctx.Err() != nil {
		err = nil
	}
	if err := errors.Join(err, s.close()); err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, "\nThe simulation is over: its daemon is stopped and its folder removed.\nTo install forgewatch: go run ./cmd/forgewatch setup")
	return err
}
