package worker

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	neturl "net/url"
	"regexp"
	"strings"

	"github.com/nats-io/nats.go"

	"github.com/readlevel/readlevel/consumers"
)

// Broker is the settings that say which NATS server to use, and as whom.
type Broker struct {
	// URL is empty where the worker embeds a server.
	URL     string `envconfig:"READLEVEL_NATS_URL"`
	Listen  string `envconfig:"READLEVEL_NATS_LISTEN"`
	DataDir string `envconfig:"READLEVEL_DATA_DIR"`
	Credentials
}

func (b *Broker) checkBroker() error {
	return errors.Join(checkAddress("READLEVEL_NATS_LISTEN", b.Listen), b.validate())
}

// errUnreachable marks a failure to connect that waiting may fix.
var errUnreachable = errors.New("cannot reach NATS")

// Connect dials the server of the settings, or else the embedded one of a worker
// on this host. Its errors show no password.
func (b *Broker) Connect(logger *slog.Logger, options ...nats.Option) (*nats.Conn, error) {
	credentials, err := b.options()
	if err != nil {
		return nil, err
	}
	url := cmp.Or(b.URL, dialable(b.Listen))
	conn, err := consumers.Connect(url, logger, append(credentials, options...)...)
	url = url[strings.LastIndexByte(url, '@')+1:]
	_, networkFault := errors.AsType[net.Error](err)
	_, badURL := errors.AsType[*neturl.Error](err)
	switch {
	case err == nil:
		return conn, nil
	case badURL:
		return nil, errors.New("READLEVEL_NATS_URL is not a list of URLs such as nats://host:4222")
	case errors.Is(err, nats.ErrAuthorization):
		return nil, fmt.Errorf("NATS at %s refuses the login; check READLEVEL_NATS_USER and _PASSWORD, _TOKEN, _CREDS or _NKEY", url)
	case strings.Contains(err.Error(), "tls"), errors.Is(err, nats.ErrSecureConnWanted):
		return nil, fmt.Errorf("cannot set up TLS with NATS at %s (%s); check READLEVEL_NATS_CA, _CERT and _KEY", url, redacted(err.Error()))
	case networkFault, errors.Is(err, nats.ErrNoServers), errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%w at %s (%s); start `readlevel serve`, or set READLEVEL_NATS_URL", errUnreachable, url, redacted(err.Error()))
	}
	return nil, fmt.Errorf("cannot join NATS at %s: %s", url, redacted(err.Error()))
}

// dialable returns where this host reaches a server that listens on an address.
func dialable(listen string) string {
	host, port, _ := net.SplitHostPort(listen) // Validate has seen it.
	if host == "" || net.ParseIP(host).IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return listen
}

var userInfo = regexp.MustCompile(`[^\s,]*@`)

// redacted returns text without the credentials of any URL in it.
func redacted(text string) string { return strings.TrimSpace(userInfo.ReplaceAllString(text, "")) }
