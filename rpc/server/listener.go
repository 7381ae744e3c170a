package server

import (
	"github.com/forgewatch/forgewatch/rpc"
	"github.com/forgewatch/forgewatch/rpc/internal/wire"
	"github.com/forgewatch/forgewatch/session"
	"github.com/forgewatch/forgewatch/target"
)

// listener is the [session.Listener] that notifies a connection.
type listener struct{ peer *wire.Peer }

func (l listener) TargetChanged(sessionID string, targets []target.Target) {
	l.peer.Notify(rpc.EventTargetChanged, rpc.TargetChanged{SessionID: sessionID, Targets: wireTargets(targets)})
}

func (l listener) StatusChanged(directory, key string, snapshot session.Snapshot) {
	change := rpc.StatusChanged{Directory: directory, Key: key, Snapshot: wireSnapshot(snapshot)}
	l.peer.NotifyLatest(directory+"\x00"+key, rpc.EventStatus, change)
}

func (l listener) Notice(notice session.Notice) {
	l.peer.Notify(rpc.EventNotice, rpc.Notice(notice))
}

func (l listener) ToolsChanged(tools []session.Tool) {
	l.peer.Notify(rpc.EventToolsChanged, rpc.ToolsChanged{Tools: convert(tools, wireTool)})
}
