package api

import (
	"crypto/sha256"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/readlevel/readlevel/schema"
)

// openTenant is the tenant of callers who need no token.
const openTenant = "default"

// caller is a tenant, with its shares of the requests in hand and of their bodies' bytes.
type caller struct {
	tenant          string
	hasToken        bool
	requests, bytes share
	// unsized admits one large upload of unknown length at a time.
	unsized *semaphore.Weighted
}

// callers knows who may call.
type callers struct {
	// byToken has the hashes of tokens as its keys, so the time of a look-up tells nothing of them.
	byToken map[[sha256.Size]byte]*caller
	// open is nil where a token is needed.
	open      *caller
	host      string
	crossSite *http.CrossOriginProtection
}

func newCallers(options Options) *callers {
	requests, bytes := newBudget(int64(options.Requests)), newBudget(bodyBudget)
	c := &callers{byToken: map[[sha256.Size]byte]*caller{}, host: options.Host, crossSite: http.NewCrossOriginProtection()}
	newCaller := func(tenant string, hasToken bool) *caller {
		return &caller{tenant: tenant, hasToken: hasToken, requests: requests.share(), bytes: bytes.share(), unsized: semaphore.NewWeighted(1)}
	}
	byTenant := map[string]*caller{}
	for token, tenant := range options.Tokens {
		if byTenant[tenant] == nil {
			byTenant[tenant] = newCaller(tenant, true)
		}
		c.byToken[sha256.Sum256([]byte(token))] = byTenant[tenant]
	}
	if options.Loopback && len(options.Tokens) == 0 {
		c.open = newCaller(openTenant, false)
	}
	return c
}

// admit passes on the requests of known callers, as far as there is room for them.
func (c *callers) admit(next func(http.ResponseWriter, *http.Request, *caller)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		caller, err := c.identify(r)
		if err != nil {
			refuse(w, err)
			return
		}
		place, ok := caller.requests.tryTake()
		if !ok {
			refuse(w, schema.Errorf(schema.Overloaded, "the worker has no room for another request of this tenant now; send it again in a moment"))
			return
		}
		defer place.release()
		next(w, r, caller)
	})
}

func (c *callers) identify(r *http.Request) (*caller, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	known := c.byToken[sha256.Sum256([]byte(strings.TrimSpace(token)))]
	switch {
	case c.crossSite.Check(r) != nil:
		return nil, schema.Errorf(schema.Forbidden, "a page of another site may not call the API; call it from that site's server")
	case known != nil && strings.EqualFold(scheme, "Bearer"):
		return known, nil
	case c.open != nil && c.isLocal(r):
		return c.open, nil
	case c.open != nil:
		return nil, schema.Errorf(schema.Forbidden, "a call through a proxy or to another host name needs a token, and the worker has none; call it at localhost, or set READLEVEL_HTTP_TOKENS")
	case len(c.byToken) == 0:
		return nil, schema.Errorf(schema.Unauthorized, "beyond loopback the worker needs a token, and it has none; start it with READLEVEL_HTTP_TOKENS=tenant:token")
	case token == "":
		return nil, schema.Errorf(schema.Unauthorized, `the worker needs a token; send one of its READLEVEL_HTTP_TOKENS as "Authorization: Bearer <token>"`)
	}
	return nil, schema.Errorf(schema.Unauthorized, "the worker does not know this token; send the part of an entry of its READLEVEL_HTTP_TOKENS that follows the colon")
}

// isLocal reports whether a request to a loopback port began on this host. It did not if
// a proxy passed it on, or if a site has pointed a name of its own at the port.
func (c *callers) isLocal(r *http.Request) bool {
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip", "Via"} {
		if r.Header.Get(name) != "" {
			return false
		}
	}
	host := (&url.URL{Host: r.Host}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback()
	}
	return strings.EqualFold(host, "localhost") || strings.EqualFold(host, c.host)
}
