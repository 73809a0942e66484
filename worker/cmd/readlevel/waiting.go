package main

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/readlevel/readlevel/consumers/client"
	"github.com/readlevel/readlevel/schema"
)

// stallTime is how long documents may be under way, with none done, before the cause is looked for.
const stallTime = time.Second

// waitNotices tells the user why submit waits, once for each cause.
type waitNotices struct {
	out            io.Writer
	mu             sync.Mutex
	told           map[string]bool
	started, ended atomic.Int64
}

func (n *waitNotices) tell(cause string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !n.told[cause] {
		n.told[cause] = true
		fmt.Fprintln(n.out, "readlevel: waiting, since", cause)
	}
}

// counted returns send, made to count as work under way.
func counted[T any](n *waitNotices, send func(context.Context, *schema.Document) (T, error)) func(context.Context, *schema.Document) (T, error) {
	return func(ctx context.Context, doc *schema.Document) (T, error) {
		n.started.Add(1)
		defer n.ended.Add(1)
		return send(ctx, doc)
	}
}

// watchWorkers looks for a worker whenever the work stalls, until ctx ends.
func (n *waitNotices) watchWorkers(ctx context.Context, sender *client.Client) {
	for wait := stallTime; ; {
		started, ended := n.started.Load(), n.ended.Load()
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		if started == ended || n.ended.Load() != ended {
			wait = stallTime
			continue
		}
		if wait = min(2*wait, time.Minute); sender.NoWorkers(ctx) {
			n.tell("no worker is running; start one with `readlevel serve`. What has been sent stays queued if you stop")
		}
	}
}
