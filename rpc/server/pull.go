package server

import (
	"context"

	"github.com/forgewatch/forgewatch/rpc"
	"github.com/forgewatch/forgewatch/session"
)

func (c *connection) attach(_ context.Context, params rpc.SessionParams) (rpc.Attachment, error) {
	wakeFile, err := c.client.Attach(params.SessionID)
	return rpc.Attachment{WakeFile: wakeFile}, err
}

func (c *connection) title(ctx context.Context, params rpc.TitleParams) (rpc.TitleResult, error) {
	title, err := c.client.Title(ctx, params.SessionID, params.Title)
	return rpc.TitleResult{Title: title}, err
}

func (c *connection) claim(_ context.Context, params rpc.ClaimParams) (rpc.Claim, error) {
	messages, err := c.client.Claim(params.SessionID, params.Wake)
	return rpc.Claim{Messages: convert(messages, func(d session.Delivery) rpc.Delivery { return rpc.Delivery(d) })}, err
}

func (c *connection) acknowledge(_ context.Context, params rpc.AcknowledgeParams) error {
	return c.server.Service.Acknowledge(params.ID)
}
