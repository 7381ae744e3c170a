package cli

import (
	"fmt"
	"log/slog"
	"strings"

	"github.com/forgewatch/forgewatch/plugin"
)

// host finds a host by name, among those that are fit for a command.
func (e *env) host(name string, fit func(plugin.Host) bool) (plugin.Host, error) {
	var known []string
	for _, host := range e.Hosts() {
		if !fit(host) {
			continue
		}
		if strings.EqualFold(host.Name, strings.TrimSpace(name)) {
			return host, nil
		}
		known = append(known, host.Name)
	}
	return plugin.Host{}, fmt.Errorf("unknown host %q; choose from: %s", name, strings.Join(known, ", "))
}

func anyHost(plugin.Host) bool { return true }

// process describes this run to the host on whose behalf it is.
func (e *env) process(args []string, log *slog.Logger) (plugin.Process, error) {
	dialer, err := e.dialer()
	return plugin.Process{
		Dialer: dialer, Version: e.Version, Args: args,
		Stdin: e.Stdin, Stdout: e.Stdout, Stderr: e.Stderr, Log: log,
	}, err
}
