package cli

import (
	"strings"
	"testing"
)

func TestBrowseTakesOnlyWebAddresses(t *testing.T) {
	t.Setenv("BROWSER", "no-such-browser")
	for _, address := range []string{"file:///etc/hosts", "vscode://file/x", "javascript:void(0)", "--help", "example.test/a", "https:///a", ""} {
		if err := new(env).browse(address); err == nil || !strings.Contains(err.Error(), "not a web address") {
			t.Errorf("%q gave %v, want a refusal", address, err)
		}
	}
}
