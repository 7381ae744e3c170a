package session_test

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/forgewatch/forgewatch/forge"
	"github.com/forgewatch/forgewatch/session"
	"github.com/forgewatch/forgewatch/target/checkout"
)

// All the keys follow one checkout, so the time per key shows whether sharing a lookup is linear.
func BenchmarkWatchNewKeys(b *testing.B) {
	for _, n := range []int{500, 5000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			keys := make([]string, n)
			for i := range keys {
				keys[i] = fmt.Sprint("s", i)
			}
			for b.Loop() {
				service, err := session.Open(b.Context(), session.Config{
					Database: filepath.Join(b.TempDir(), "db"), Forges: forge.NewRegistry(nil), Settings: session.DefaultSettings(),
					ReadCheckout: func(context.Context, string) (checkout.Checkout, error) { return checkout.Checkout{}, nil },
				})
				if err != nil {
					b.Fatal(err)
				}
				statuses, _, err := service.Connect(&host{}).Watch(session.Watch{ClientID: "screen", Keys: keys, Directory: appDir})
				if closing := service.Close(); err != nil || closing != nil || len(statuses) != n {
					b.Fatal(len(statuses), err, closing)
				}
			}
		})
	}
}
