// Client prints the footer of the current checkout, or of one session, and
// prints it again whenever it changes.
//
//	go run ./examples/client [SESSION]
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"time"

	"github.com/forgewatch/forgewatch/rpc"
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	paths, err := rpc.FindPaths("")
	if err != nil {
		log.Fatal(err)
	}
	directory, err := os.Getwd()
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err = follow(ctx, rpc.Dialer{Paths: paths}, directory, flag.Arg(0), os.Stdout)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// follow prints the footer of key until ctx ends. The empty key is the directory.
func follow(ctx context.Context, dialer rpc.Dialer, directory, key string, out io.Writer) error {
	// A change only prompts a new watch, which answers from the cache. So one
	// goroutine prints, and never an older footer after a newer one.
	changed := make(chan struct{}, 1)
	client, err := dialer.Dial(ctx,
		rpc.InitializeParams{Client: "example-client", Directory: directory},
		rpc.Handlers{Status: func(rpc.StatusChanged) {
			select {
			case changed <- struct{}{}:
			default:
			}
		}})
	if err != nil {
		return err
	}
	defer client.Close()

	lease := rpc.WatchParams{
		ClientID: fmt.Sprint("example-client-", os.Getpid()),
		Keys:     []string{key},
		Visible:  rpc.Visible{key},
	}
	shown := ""
	for {
		result, err := client.Watch(ctx, lease)
		if ctx.Err() != nil {
			return release(ctx, client, lease.ClientID)
		}
		if err != nil {
			return err
		}
		snapshot := result.Statuses[key]
		if line := cmp.Or(snapshot.Footer.Fit(80).Text, "no pull request"); line != shown && !snapshot.Loading {
			fmt.Fprintln(out, line)
			shown = line
		}
		select {
		case <-changed:
		case <-time.After(time.Minute): // The lease is due for renewal.
		case <-client.Done():
		case <-ctx.Done():
		}
	}
}

// release stops the polling now, instead of when the lease runs out.
func release(ctx context.Context, client *rpc.Client, clientID string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	return client.Release(ctx, clientID)
}
