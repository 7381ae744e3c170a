-- Times are Unix nanoseconds, with 0 for none.

-- +goose Up
CREATE TABLE sessions (
    id               TEXT PRIMARY KEY,
    host             TEXT NOT NULL,
    directory        TEXT NOT NULL,
    title            TEXT NOT NULL,
    prefix           TEXT NOT NULL,
    pending_prefixes TEXT NOT NULL, -- one a line
    closed           INTEGER NOT NULL,
    last_active      INTEGER NOT NULL,
    paused           INTEGER NOT NULL,
    wakes            INTEGER NOT NULL,
    pulls            INTEGER NOT NULL,
    attached         INTEGER NOT NULL
) STRICT;

CREATE TABLE targets (
    session_id   TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    url          TEXT NOT NULL,
    position     INTEGER NOT NULL,
    issue_url    TEXT NOT NULL,
    branch_known INTEGER NOT NULL,
    branch_issue INTEGER NOT NULL,
    since        INTEGER NOT NULL,
    last_set     INTEGER NOT NULL,
    looked       INTEGER NOT NULL,
    state        TEXT NOT NULL,
    mine         INTEGER NOT NULL,
    head         TEXT NOT NULL,
    failures     TEXT NOT NULL,
    mergeable    INTEGER NOT NULL,
    PRIMARY KEY (session_id, url)
) STRICT;

CREATE TABLE items (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    request    TEXT NOT NULL,
    id         TEXT NOT NULL,
    kind       TEXT NOT NULL,
    state      TEXT NOT NULL,
    reason     TEXT NOT NULL,
    digest     TEXT NOT NULL,
    entered    INTEGER NOT NULL,
    changed    INTEGER NOT NULL,
    ripe       INTEGER NOT NULL,
    released   INTEGER NOT NULL,
    woke       INTEGER NOT NULL,
    message_id TEXT NOT NULL,
    content    TEXT NOT NULL, -- JSON
    PRIMARY KEY (session_id, request, id)
) STRICT;

CREATE INDEX items_by_state ON items (state, session_id);
CREATE INDEX items_by_request ON items (request, id);
CREATE INDEX items_by_message ON items (message_id);

-- A session has at most one frozen message; later items wait behind it.
CREATE TABLE messages (
    session_id   TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    id           TEXT NOT NULL,
    text         TEXT NOT NULL,
    summary      TEXT NOT NULL,
    continued    INTEGER NOT NULL,
    next_attempt INTEGER NOT NULL,
    last_error   TEXT NOT NULL
) STRICT;

CREATE TABLE options (
    host      TEXT NOT NULL,
    directory TEXT NOT NULL,
    options   TEXT NOT NULL, -- JSON
    PRIMARY KEY (host, directory)
) STRICT;

-- A switch that is on has a row.
CREATE TABLE switches (
    name TEXT PRIMARY KEY
) STRICT;

-- This outlives its session, so that a deleted one is not imported again.
CREATE TABLE imported (
    session_id TEXT PRIMARY KEY
) STRICT;
