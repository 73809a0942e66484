package natstest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/scorer"
)

// Scorer returns the built-in bundles' scorer, on the CPU, until the test ends.
func Scorer(t testing.TB) *scorer.Scorer {
	t.Helper()
	built, err := scorer.New(scorer.Options{Device: scorer.CPU})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = built.Close() })
	if _, err := built.Device(); err != nil { // A worker would wait for inference to recover.
		t.Fatal(err)
	}
	return built
}

// OpenService creates the streams, with the default settings as the functions change them.
func OpenService(t testing.TB, conn *nats.Conn, telemetry consumers.Telemetry, configure ...func(*consumers.Config)) *consumers.Service {
	t.Helper()
	config := consumers.DefaultConfig()
	for _, change := range configure {
		change(&config)
	}
	service, err := consumers.Open(t.Context(), conn, config, telemetry)
	if err != nil {
		t.Fatal(err)
	}
	return service
}

// RunService runs a service until the test ends or stop is called, which waits for the
// drain and returns the service's error.
func RunService(t testing.TB, service *consumers.Service, scorer consumers.Scorer) (stop func() error) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- service.Run(ctx, scorer) }()
	stop = sync.OnceValue(func() error { cancel(); return <-ended })
	t.Cleanup(func() { _ = stop() })
	Eventually(t, "the worker is ready", func() bool { return service.Ready() == nil || len(ended) > 0 })
	return stop
}

// StartWorker is [OpenService] and [RunService] with the built-in bundles and no telemetry.
func StartWorker(t testing.TB, conn *nats.Conn, configure ...func(*consumers.Config)) (stop func() error) {
	t.Helper()
	return RunService(t, OpenService(t, conn, consumers.Telemetry{}, configure...), Scorer(t))
}

// Password is that of every user of [StartWithPermissions].
const Password = "sesame"

// StartWithPermissions starts a server from ops/nats/server.conf, which lies at path, and a
// worker on it. Beside the tenant acme it has quill, with like permissions.
func StartWithPermissions(t testing.TB, path string, configure ...func(*consumers.Config)) *Server {
	t.Helper()
	t.Setenv("NATS_STORE_DIR", t.TempDir())
	t.Setenv("WORKER_PASSWORD", Password)
	t.Setenv("ACME_PASSWORD", Password)
	started := Start(t, ConfigFile(t, path), func(options *server.Options) {
		var quill server.User
		acme, err := json.Marshal(options.Users[1])
		if err := errors.Join(err, json.Unmarshal(bytes.ReplaceAll(acme, []byte("acme"), []byte("quill")), &quill)); err != nil {
			t.Fatal(err)
		}
		options.Users = append(options.Users, &quill)
	})
	StartWorker(t, started.Connect(Login(t, "worker")...), configure...)
	return started
}

// Login returns the options of a user of [StartWithPermissions]. They fail the test if the
// server forbids anything.
func Login(t testing.TB, user string) []nats.Option {
	return []nats.Option{
		nats.UserInfo(user, Password),
		nats.CustomInboxPrefix(nats.InboxPrefix + user),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { t.Errorf("%s: %v", user, err) }),
	}
}
