package client

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"

	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

func (c *Client) explainFull(refusal error) {
	switch {
	case c.onFull == nil:
	case wire.IsSubjectFull(refusal):
		c.onFull(fmt.Sprintf("the tenant %s is at its cap of waiting documents (READLEVEL_TENANT_BACKLOG); more are sent as workers answer those", c.tenant))
	case wire.IsStreamFull(refusal):
		c.onFull("the stream of documents is full (READLEVEL_DOCUMENTS_MAX_BYTES); more are sent as workers answer those in it")
	default:
		c.onFull("the NATS server's store is full; an operator must make room there")
	}
}

// NoWorkers reports whether the server is sure that no worker is running. It may send an
// empty draft to find out, so call it only when results are overdue.
func (c *Client) NoWorkers(ctx context.Context) bool {
	if state := c.workersConsumer(ctx); state != nil && state.NumWaiting > 0 {
		return false
	}
	probe := c.newMsg(ctx, schema.Drafts)
	if wire.IsForbidden(c.js.Conn(), probe.Subject) {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, heartbeat)
	defer cancel()
	_, err := c.js.Conn().RequestMsgWithContext(ctx, probe)
	return errors.Is(err, nats.ErrNoResponders)
}
