package forge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

const (
	downloadTimeout = time.Minute
	maxRedirects    = 5
)

// Download streams a file of any size from the server's API, such as a CI log.
// It has a minute in all, and holds a slot until the file is closed.
//
// Unlike [Connection.HTTPClient], it follows a redirect to another host, as
// forges keep such files behind signed links. The token does not go there, no
// error names the link, and HTTPS never gives way to HTTP.
func (c *Connection) Download(ctx context.Context, address string) (io.ReadCloser, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	body, err := c.follow(ctx, address)
	if err != nil {
		defer cancel()
		return nil, c.downloadError(ctx, err)
	}
	return &replyBody{ReadCloser: body, explain: func(err error) error { return c.downloadError(ctx, err) }, finish: cancel}, nil
}

func (c *Connection) follow(ctx context.Context, address string) (io.ReadCloser, error) {
	root, err := c.APIRoot(ctx)
	if err != nil {
		return nil, err
	}
	fetch := c.authorized
	for range maxRedirects + 1 {
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
		if err != nil {
			return nil, err
		}
		resp, err := fetch(req, downloadLimits)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode == http.StatusOK {
			return resp.Body, nil
		}
		_ = resp.Body.Close()
		next, err := c.redirection(req.URL, resp)
		if err != nil {
			return nil, err
		}
		if !sameOrigin(next, root) {
			// What another host answers says nothing of the login or the quota, and
			// it cannot send the token on an errand by redirecting back.
			fetch = c.send
		}
		address = next.String()
	}
	return nil, &Error{Message: c.server.Host() + " redirected a download too often"}
}

// redirection returns where a reply that is not the file leads.
func (c *Connection) redirection(from *url.URL, resp *http.Response) (*url.URL, error) {
	location := resp.Header.Get("Location")
	if resp.StatusCode/100 != 3 || location == "" {
		err := &Error{HTTPStatus: resp.StatusCode, Message: fmt.Sprintf("a download from %s ended in HTTP %d", c.server.Host(), resp.StatusCode)}
		if resp.StatusCode == http.StatusNotFound || resp.StatusCode == http.StatusGone {
			err.Kind = NotFound
		}
		return nil, err
	}
	next, err := from.Parse(location)
	if err != nil || next.Scheme != "https" && next.Scheme != from.Scheme {
		return nil, &Error{Message: c.server.Host() + " redirected a download to a link that is not HTTPS"}
	}
	return next, nil
}

// downloadError drops the words of an error that is not an [*Error], since those
// of a URL parser quote the link.
func (c *Connection) downloadError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return c.networkError(ctx, ctx.Err())
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return &Error{Message: "a download from " + c.server.Host() + " has a bad link"}
}
