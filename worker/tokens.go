package worker

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/readlevel/readlevel/consumers/client"
)

// bearerToken is RFC 6750's form of a token, at a length that cannot be guessed.
var bearerToken = regexp.MustCompile(`^[A-Za-z0-9._~+/-]{16,}=*$`)

// tenants returns the tenant that each token of the HTTP API names. Its errors show no token.
func (s *Settings) tenants() (map[string]string, error) {
	tenants := map[string]string{}
	for i, entry := range s.HTTPTokens {
		tenant, token, _ := strings.Cut(strings.TrimSpace(entry), ":")
		switch {
		case client.CheckTenant(tenant) != nil, !bearerToken.MatchString(token):
			return nil, fmt.Errorf("entry %d of READLEVEL_HTTP_TOKENS is not a tenant, a colon and a token of 16 or more letters and digits; "+
				"make one like acme:$(openssl rand -hex 24)", i+1)
		case tenants[token] != "":
			return nil, fmt.Errorf("entry %d of READLEVEL_HTTP_TOKENS repeats a token; give each entry its own", i+1)
		}
		tenants[token] = tenant
	}
	return tenants, nil
}
