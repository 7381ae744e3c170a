package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"
)

const (
	commandTimeout = 20 * time.Second
	// credentialLifetime bounds how long a logout or account switch goes unnoticed.
	credentialLifetime = 10 * time.Minute
	// expiryMargin keeps a token from expiring while its request is under way.
	expiryMargin = 30 * time.Second
)

// loginCache holds a server's credential in memory.
type loginCache struct {
	// turn admits one credential command at a time: a refresh token works once.
	turn    chan struct{}
	current atomic.Pointer[Credential]
}

// TokenRefused forgets the credential and returns the error to report. It is
// for a refusal that only the body of a successful reply reveals.
func (c *Connection) TokenRefused() error {
	c.login.current.Store(nil)
	remedy := "run `" + c.provider.LoginCommand(c.server) + "`"
	if c.site.hasToken() {
		remedy = "renew the token that its forges entry in config.yaml names"
	}
	return &Error{Kind: NoLogin, Message: c.server.Host() + " refused the token", Remedy: remedy}
}

func (c *Connection) credential(ctx context.Context) (Credential, error) {
	select {
	case c.login.turn <- struct{}{}:
		defer func() { <-c.login.turn }()
	case <-ctx.Done():
		return Credential{}, ctx.Err()
	}
	if cached := c.login.current.Load(); cached != nil && time.Now().Add(expiryMargin).Before(cached.Expires) {
		return *cached, nil
	}

	release, err := c.slots.acquire(ctx, c.server.Host())
	if err != nil {
		return Credential{}, err
	}
	defer release()
	// A command killed halfway through a refresh could lose the user's login.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), commandTimeout)
	defer cancel()
	credential, err := c.readCredential(ctx)
	if err != nil {
		return Credential{}, err
	}

	if credential.APIRoot == "" && c.provider.APIRoot != nil {
		credential.APIRoot = c.provider.APIRoot(c.server)
	}
	credential.APIRoot = strings.TrimRight(cmp.Or(credential.APIRoot, c.server.URL), "/")
	if latest := time.Now().Add(credentialLifetime).Round(0); credential.Expires.IsZero() || credential.Expires.After(latest) {
		credential.Expires = latest
	}
	c.login.current.Store(&credential)
	return credential, nil
}

func (c *Connection) readCredential(ctx context.Context) (Credential, error) {
	switch {
	case len(c.site.TokenCommand) > 0:
		output, err := RunCredentialCommand(exec.CommandContext(ctx, c.site.TokenCommand[0], c.site.TokenCommand[1:]...))
		if err != nil {
			return Credential{}, c.noToken("its tokenCommand failed: "+AsError(err).Message, "run that command yourself to see why")
		}
		// Password managers print notes below the secret.
		token, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
		if token == "" {
			return Credential{}, c.noToken("its tokenCommand printed nothing", "make it print the token on its first line")
		}
		return Credential{Token: strings.TrimSpace(token)}, nil
	case c.site.TokenEnv != "":
		token := tokenIn(c.site.TokenEnv)
		if token == "" {
			return Credential{}, c.noToken(c.site.TokenEnv+" is not set for the daemon",
				"export it, run `forgewatch stop` and then `forgewatch status`, or use tokenCommand")
		}
		return Credential{Token: token}, nil
	case c.provider.Login != nil:
		return c.provider.Login(context.WithValue(ctx, reservedKey{}, c.reserved), c.server)
	default:
		return Credential{}, notLoggedIn(c.provider, c.server)
	}
}

func (c *Connection) noToken(cause, remedy string) error {
	return &Error{Kind: NoLogin, Message: fmt.Sprintf("no token for %s: %s", c.server.Host(), cause), Remedy: remedy}
}

func notLoggedIn(provider Provider, server Server) error {
	return &Error{
		Kind:    NoLogin,
		Message: "not logged in to " + server.Host(),
		Remedy:  "run `" + provider.LoginCommand(server) + "`, or add the server under forges in config.yaml",
	}
}

// RunCredentialCommand runs a program that prints a secret, and returns its
// standard output. An error holds nothing that the program printed.
func RunCredentialCommand(cmd *exec.Cmd) ([]byte, error) {
	cmd.WaitDelay = time.Second // A helper's own children may keep the pipe open.
	output, err := cmd.Output()
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return output, nil
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, os.ErrNotExist):
		return nil, &Error{
			Kind:    NoLogin,
			Message: cmd.Args[0] + " is not installed, or not on the daemon's PATH",
			Remedy:  "install it and log in, or add the server with a token under forges in config.yaml",
		}
	default:
		return nil, &Error{Kind: NoLogin, Message: fmt.Sprintf("%s: %v", cmd.Args[0], err)}
	}
}
