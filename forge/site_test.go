package forge

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// readSite reads a configured site's API over the real transport.
func readSite(t *testing.T, site Site) (string, error) {
	t.Helper()
	t.Setenv("SITE_TOKEN", "secret")
	site.Kind, site.TokenEnv = "test", "SITE_TOKEN"
	var conn *Connection
	kind := Kind{Name: site.Kind}
	registry := NewRegistry(nil, Provider{Kind: kind, Connect: func(c *Connection) Client { conn = c; return nil }})
	registry.Configure([]Site{site})
	if _, err := registry.Client(Server{kind, site.URL}); err != nil {
		return "", err
	}
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, site.URL+"/api", nil)
	if err != nil {
		return "", err
	}
	resp, err := conn.HTTPClient().Do(req)
	if err != nil {
		return "", err
	}
	defer func() { _ = resp.Body.Close() }()
	body, err := io.ReadAll(resp.Body)
	return string(body), err
}

func TestCAFile(t *testing.T) {
	server := httptest.NewUnstartedServer(answer(http.StatusOK, "hello"))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	if _, err := readSite(t, Site{URL: server.URL}); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("with an unknown authority: %v", err)
	}
	site := Site{URL: server.URL, CAFile: filepath.Join(t.TempDir(), "ca.pem")}
	if _, err := readSite(t, site); err == nil || !strings.Contains(err.Error(), "correct caFile") {
		t.Errorf("with a missing file: %v", err)
	}
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	if err := os.WriteFile(site.CAFile, certificate, 0o600); err != nil {
		t.Fatal(err)
	}
	if body, err := readSite(t, site); body != "hello" || err != nil {
		t.Errorf("got %q, %v", body, err)
	}
}

func TestProxy(t *testing.T) {
	server := httptest.NewServer(answer(http.StatusOK, "direct"))
	defer server.Close()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		_, _ = io.WriteString(w, "proxied to "+req.URL.Host)
	}))
	defer proxy.Close()
	if body, err := readSite(t, Site{URL: server.URL, Proxy: proxy.URL}); body != "proxied to "+server.Listener.Addr().String() || err != nil {
		t.Errorf("got %q, %v", body, err)
	}
	_, err := readSite(t, Site{URL: server.URL, Proxy: "http://me:hunter2@127.0.0.1:port"})
	if err == nil || !strings.Contains(err.Error(), "is not a URL") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("with a malformed proxy: %v", err)
	}
}
