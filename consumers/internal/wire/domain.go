package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// discoveryWait is how long the servers behind a leaf node have to name their domains.
const discoveryWait = time.Second

// JetStream returns the JetStream API of a domain. With no domain it is that of
// the connected server or, on a leaf node without JetStream, of the one domain
// that the leaf can reach.
func JetStream(conn *nats.Conn, domain string) (jetstream.JetStream, error) {
	if enabled, _ := conn.ConnectedServerJetStream(); domain == "" && !enabled && conn.IsConnected() {
		if _, err := conn.Request(jetstream.DefaultAPIPrefix+"INFO", nil, discoveryWait); errors.Is(err, nats.ErrNoResponders) {
			switch domains := findDomains(conn); len(domains) {
			case 0:
			case 1:
				domain = domains[0]
			default:
				return nil, fmt.Errorf("this server reaches the JetStream domains %q; choose one in READLEVEL_NATS_DOMAIN", domains)
			}
		}
	}
	if domain == "" {
		return jetstream.New(conn)
	}
	return jetstream.NewWithDomain(conn, domain)
}

// APIPrefix returns what the subjects of a JetStream API begin with.
func APIPrefix(js jetstream.JetStream) string {
	if domain := js.Options().Domain; domain != "" {
		return "$JS." + domain + ".API."
	}
	return jetstream.DefaultAPIPrefix
}

// findDomains pings every server of the account. Each answer names its domain.
func findDomains(conn *nats.Conn) (domains []string) {
	answers, err := conn.SubscribeSync(conn.NewInbox())
	if err != nil {
		return nil
	}
	defer answers.Unsubscribe() //nolint:errcheck // It fails only on a closed connection.
	err = conn.PublishRequest("$SYS.REQ.ACCOUNT.PING.STATZ", answers.Subject, nil)
	for deadline := time.Now().Add(discoveryWait); err == nil; {
		var msg *nats.Msg
		var answer struct{ Server struct{ Domain string } }
		if msg, err = answers.NextMsg(time.Until(deadline)); err == nil && json.Unmarshal(msg.Data, &answer) == nil && answer.Server.Domain != "" {
			domains = append(domains, answer.Server.Domain)
		}
	}
	slices.Sort(domains)
	return slices.DeleteFunc(slices.Compact(domains), func(domain string) bool { return domain == conn.ConnectedDomain() })
}
