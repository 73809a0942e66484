package editor_test

import (
	"context"
	"testing"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/client"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/scorer"
	"github.com/readlevel/readlevel/worker/internal/editor"
)

// lane starts a NATS server and a worker with the built-in bundles, and returns
// a client of its drafts lane.
func lane(t *testing.T) (editor.Drafter, []scorer.Model) {
	t.Helper()
	levels, err := scorer.New(scorer.Options{Device: scorer.CPU})
	check(t, err)
	t.Cleanup(func() { check(t, levels.Close()) })

	server := natstest.Start(t)
	service, err := consumers.Open(t.Context(), server.Connect(), consumers.DefaultConfig(), consumers.Telemetry{})
	check(t, err)
	drafts, err := client.New(server.Connect(), client.Options{Tenant: "editor"})
	check(t, err)

	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- service.Run(ctx, levels) }()
	t.Cleanup(func() {
		stop()
		check(t, <-stopped)
	})
	natstest.Eventually(t, "the worker is ready", func() bool { return service.Ready() == nil })
	return drafts, levels.Models()
}
