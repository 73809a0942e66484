package consumers_test

import (
	"context"
	"testing"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
)

// instant stands in for a model that takes no time.
type instant struct{ consumers.Scorer }

func (instant) Score(_ context.Context, doc *schema.Document) (*schema.Result, error) {
	return schema.NewResult(doc), nil
}

// BenchmarkDelivery is the cost of a document apart from its scoring, in the worker
// and in the server together.
func BenchmarkDelivery(b *testing.B) {
	server := natstest.Start(b)
	js := server.JetStream()
	service := natstest.OpenService(b, server.Connect(), consumers.Telemetry{}, func(c *consumers.Config) { c.TenantBacklog = int64(b.N) })
	for i := range b.N {
		if must(js.PublishAsync("readlevel.documents.acme", []byte(document("bench")))); i%1000 == 0 || i == b.N-1 {
			<-js.PublishAsyncComplete()
		}
	}
	queue := must(js.Stream(b.Context(), "READLEVEL_DOCUMENTS"))
	b.ReportAllocs()
	b.ResetTimer()
	natstest.RunService(b, service, instant{})
	natstest.Eventually(b, "all are answered", func() bool { return must(queue.Info(b.Context())).State.Msgs == 0 })
	b.StopTimer()
}
