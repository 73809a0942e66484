package consumers

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go/micro"

	"github.com/readlevel/readlevel/consumers/internal/objects"
	"github.com/readlevel/readlevel/schema"
)

// serve starts the micro service, whose requests all workers share.
func (s *Service) serve(ctx context.Context, drafts *draftLane) (micro.Service, error) {
	service, err := micro.AddService(s.conn, micro.Config{
		Name:        string(s.config.Prefix),
		Version:     "1.0.0",
		Description: "Says how hard a text is to read",
	})
	if err != nil {
		return nil, fmt.Errorf("start the drafts service: %w", err)
	}
	for channel, handle := range map[schema.Channel]func(context.Context, micro.Request){
		schema.Drafts:   drafts.receive,
		objects.Channel: s.createBucket,
	} {
		handler := micro.HandlerFunc(func(request micro.Request) {
			if isInbox(request.Reply()) {
				handle(ctx, request)
			}
		})
		subject := s.config.Prefix.Subject(channel, "*")
		if err := service.AddEndpoint(string(channel), handler, micro.WithEndpointSubject(subject)); err != nil {
			_ = service.Stop()
			return nil, fmt.Errorf("subscribe to %s: %w", subject, err)
		}
	}
	// The server knows the endpoints before the worker is called ready. If it is
	// away, it learns them on reconnecting.
	_ = s.conn.FlushTimeout(settleTimeout)
	return service, nil
}

// createBucket makes a tenant's bucket on request, with room for as many more bytes as
// the request's body says. Tenants may not create or change streams themselves, since
// a stream can copy any other.
func (s *Service) createBucket(ctx context.Context, request micro.Request) {
	tenant := tenantOf(request.Subject())
	if _, err := s.objects.Create(ctx, tenant); err != nil {
		s.instruments.log.Warn("cannot create a bucket", "error", err)
		_ = request.Error("500", string(schema.Internal), []byte(err.Error()))
		return
	}
	if bytes, err := strconv.ParseUint(string(request.Data()), 10, 27); err == nil { // No entry has 128 MiB.
		if !s.objects.Grow(ctx, tenant, int64(bytes)) {
			s.sweep(ctx, tenant)
		}
	}
	_ = request.Respond(nil)
}

// isInbox reports whether an answer may go to a reply subject. The server does
// not check a reply subject against its sender's permissions, so a request could
// otherwise have the worker write to another tenant's subjects or bucket.
func isInbox(reply string) bool {
	if reply == "" || reply[0] == '$' {
		return false
	}
	tokens := strings.Split(reply, ".")
	if reply[0] == '_' || len(tokens) != 3 {
		return true
	}
	switch schema.Channel(tokens[1]) {
	case schema.Documents, schema.Results, schema.Dead, schema.Drafts, schema.Metrics, objects.Channel, bundlesChannel:
		return false
	}
	return true
}
