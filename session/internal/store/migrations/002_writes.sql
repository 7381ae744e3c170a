-- +goose Up
ALTER TABLE sessions ADD COLUMN turn TEXT NOT NULL DEFAULT 'null'; -- JSON
ALTER TABLE sessions ADD COLUMN capped INTEGER NOT NULL DEFAULT 0;

-- What an agent tried to write outlives its session.
CREATE TABLE attempts (
    id         INTEGER PRIMARY KEY,
    session_id TEXT NOT NULL,
    item       TEXT NOT NULL,
    time       INTEGER NOT NULL,
    tool       TEXT NOT NULL,
    summary    TEXT NOT NULL,
    digest     TEXT NOT NULL,
    verdict    TEXT NOT NULL,
    reason     TEXT NOT NULL,
    url        TEXT NOT NULL
) STRICT;

CREATE INDEX attempts_by_item ON attempts (item);
CREATE INDEX attempts_by_url ON attempts (url);
