package server

import (
	"context"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/rpc"
	"github.com/forgewatch/forgewatch/rpc/internal/wire"
	"github.com/forgewatch/forgewatch/session"
)

func (c *connection) checkLogins(ctx context.Context, _ wire.Empty) (rpc.LoginList, error) {
	logins, enabled, err := c.server.Service.CheckLogins(ctx)
	return rpc.LoginList{Enabled: enabled, Logins: convert(logins, wireLogin)}, err
}

func wireLogin(l session.Login) rpc.Login {
	login := rpc.Login{Server: l.Server.URL, Kind: l.Server.Kind.Name, State: "ok", User: l.User}
	if q := l.Quota; q.Limit > 0 {
		login.Quota = &rpc.Quota{Limit: q.Limit, Remaining: q.Remaining, Reset: q.Reset, Slowdown: q.Slowdown()}
	}
	if l.Problem == nil {
		return login
	}
	login.Error, login.Remedy = l.Problem.Message, l.Problem.Remedy
	switch {
	case l.Unused:
		login.State = "unused"
	case l.Problem.Kind == forge.RateLimited:
		login.State = "limited"
	default:
		login.State = "failed"
	}
	return login
}
