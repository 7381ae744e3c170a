//go:build realprograms && linux

package bench

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
)

var profiles = flag.String("profiles", "", "write profiles of the loaded daemon to this absolute `folder`; its figures then include the profiler")

// profile saves the daemon's profiles, if they were asked for. testdata/pprof.go serves them.
func (r *rig) profile(name string) {
	if *profiles == "" {
		return
	}
	must(r.b, os.MkdirAll(*profiles, 0o700))
	client := http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("unix", filepath.Join(r.home, "pprof.sock"))
	}}}
	for _, kind := range []struct{ name, path string }{{"heap", "heap?gc=1"}, {"cpu", "profile?seconds=12"}} {
		resp, err := client.Get("http://daemon/debug/pprof/" + kind.path)
		must(r.b, err)
		data, err := io.ReadAll(resp.Body)
		_ = resp.Body.Close()
		if err != nil || resp.StatusCode != http.StatusOK {
			r.b.Fatalf("%s profile: %s, %v", kind.name, resp.Status, err)
		}
		must(r.b, os.WriteFile(filepath.Join(*profiles, fmt.Sprintf("%s-%s.pprof", name, kind.name)), data, 0o600))
	}
}
