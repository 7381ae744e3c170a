package store

import (
	"database/sql"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/pressly/goose/v3"
)

func TestFormatOneOpensWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	db, err := sql.Open("sqlite", path)
	check(t, err)
	files, err := fs.Sub(migrations, "migrations")
	check(t, err)
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files)
	check(t, err)
	_, err = provider.UpTo(t.Context(), 1)
	check(t, err)
	old := session
	old.Capped, old.Turn = false, nil
	check(t, (&Store{db: db}).Write(func(tx *Tx) error {
		tx.exec("INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", old.fields()[:12]...)
		tx.PutTargets("s", targets)
		tx.PutItems("s", carried, waiting, held)
		tx.PutMessage("s", message)
		tx.PutOptions(options)
		tx.MarkImported("s")
		return nil
	}), db.Close())

	want := filled
	want.Sessions = []Session{old}
	expect(t, open(t, path), want)
}
