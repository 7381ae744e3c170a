package forge

import (
	"context"
	"os"
	"slices"
	"strings"
)

type reservedKey struct{}

// EnvironmentToken returns the first token in those variables, for use in
// [Provider.Login] with its context. It passes over a token that a configured
// server's [Site.TokenEnv] holds, under whatever name: that is for that server alone.
func EnvironmentToken(ctx context.Context, variables ...string) string {
	reserved, _ := ctx.Value(reservedKey{}).([]string)
	for _, variable := range variables {
		token := tokenIn(variable)
		if token != "" && !slices.ContainsFunc(reserved, func(other string) bool { return tokenIn(other) == token }) {
			return token
		}
	}
	return ""
}

func tokenIn(variable string) string { return strings.TrimSpace(os.Getenv(variable)) }

// reservedFrom returns the variables whose tokens belong to other servers. The
// caller holds r.mu.
func (r *Registry) reservedFrom(server Server) []string {
	var variables []string
	for _, t := range r.sites {
		if t.server != server && t.site.TokenEnv != "" {
			variables = append(variables, t.site.TokenEnv)
		}
	}
	return variables
}
