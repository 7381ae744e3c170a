// Host is the smallest agent host: it has one session, and you play its model.
// Type the URL of an issue or pull request to make it the session's target. The
// host prints the new title, and each message that would wake a real agent.
//
//	go run ./examples/host
package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"log"
	"os"

	"github.com/forgewatch/forgewatch/rpc"
)

func main() {
	log.SetFlags(0)
	paths, err := rpc.FindPaths("")
	if err != nil {
		log.Fatal(err)
	}
	directory, err := os.Getwd()
	if err != nil {
		log.Fatal(err)
	}
	if err := run(context.Background(), rpc.Dialer{Paths: paths}, directory, os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// run hosts a session until its input ends.
func run(ctx context.Context, dialer rpc.Dialer, directory string, in io.Reader, out io.Writer) error {
	s := &session{
		id:        "example-" + rand.Text()[:8],
		directory: directory,
		screen:    log.New(out, "", 0),
		title:     "Example",
		delivered: map[string]bool{},
	}
	client, err := dialer.Dial(ctx,
		rpc.InitializeParams{Client: "example-host", Directory: directory, Host: &rpc.HostInfo{Name: "example"}},
		rpc.Handlers{Session: s.describe, Rename: s.rename, Deliver: s.deliver})
	if err != nil {
		return err
	}
	defer client.Close()

	if err := client.UpdateSession(ctx, s.update(rpc.SessionOpened)); err != nil {
		return err
	}
	s.screen.Printf("session %s; type a URL, or \"branch\"", s.id)
	prompts := bufio.NewScanner(in)
	for prompts.Scan() {
		if err := turn(ctx, client, s, prompts.Text()); err != nil {
			return err
		}
	}
	if err := prompts.Err(); err != nil {
		return err
	}
	return client.UpdateSession(ctx, s.update(rpc.SessionDeleted))
}

// turn does what a model would. A real host offers it client.Daemon().Tools,
// and puts the text of client.Guidance into its context.
func turn(ctx context.Context, client *rpc.Client, s *session, url string) error {
	if err := client.UpdateSession(ctx, s.update(rpc.SessionPrompted)); err != nil {
		return err
	}
	arguments, err := json.Marshal(map[string]string{"target": url})
	if err != nil {
		return err
	}
	result, err := client.CallTool(ctx, rpc.ToolCall{SessionID: s.id, Name: "set_session_target", Arguments: arguments})
	if err != nil {
		return err
	}
	s.screen.Println("tool:", result.Text)
	return client.UpdateSession(ctx, s.update(rpc.SessionTurnEnded))
}
