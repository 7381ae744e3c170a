package delivered

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/forgewatch/forgewatch/rpc"
)

func TestAnyIDIsRememberedInsideTheFolder(t *testing.T) {
	paths := rpc.Paths{State: t.TempDir()}
	for _, id := range []string{"msg_1", "MSG_1", "../msg_1", ""} {
		if Has(paths, id) {
			t.Errorf("%q is known before it was delivered", id)
		}
		if err := Remember(paths, id); err != nil || !Has(paths, id) {
			t.Errorf("%q is not remembered: %v", id, err)
		}
	}
	if entries, _ := os.ReadDir(paths.State); len(entries) != 1 {
		t.Errorf("the state folder holds %v", entries)
	}
}

func TestWritersAtOnceForgetOnlyTheOldest(t *testing.T) {
	paths := rpc.Paths{State: t.TempDir()}
	for i := range 2 * kept {
		id, then := fmt.Sprint("old", i), time.Unix(int64(1e9+i), 0)
		if err := Remember(paths, id); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(marker(paths, id), then, then); err != nil {
			t.Fatal(err)
		}
	}
	const writers = 16
	var all sync.WaitGroup
	for i := range writers {
		all.Go(func() {
			if err := Remember(paths, fmt.Sprint("new", i)); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	for i := range writers {
		if !Has(paths, fmt.Sprint("new", i)) {
			t.Errorf("new%d is forgotten", i)
		}
	}
	entries, _ := os.ReadDir(folder(paths))
	if len(entries) < kept || len(entries) > kept+writers || Has(paths, "old0") || !Has(paths, fmt.Sprint("old", 2*kept-1)) {
		t.Errorf("%d are kept, or not the latest", len(entries))
	}
}

func TestAnUnwritableRecordIsAnError(t *testing.T) {
	paths := rpc.Paths{State: filepath.Join(t.TempDir(), "file")}
	if err := os.WriteFile(paths.State, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Remember(paths, "msg_1"); err == nil || Has(paths, "msg_1") {
		t.Errorf("got %v", err)
	}
}
