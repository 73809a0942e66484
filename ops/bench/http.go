package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/readlevel/readlevel/schema"
)

const connections = 64

// http compares the API with JetStream. Runs take turns, and the median ratio counts.
func (b *bench) http() error {
	articles, err := b.documents("ar", article, schema.Document{})
	if err != nil {
		return err
	}
	ratio, err := inTurns(3, func() (ratio float64, err error) {
		stream, err := b.stream("ar", article, schema.Document{})
		if err != nil {
			return 0, err
		}
		err = b.withSite(nil, func(s *site) error {
			r, err := s.post(b.ctx, articles, b.Each)
			ratio = r.over(stream)
			show(fmt.Sprintf("articles over %d connections", connections), "%v, %.2f of JetStream", r, ratio)
			return err
		})
		return ratio, err
	})
	if err == nil {
		atLeast("HTTP over JetStream", ratio, 0.8)
	}
	return err
}

// post sends documents on each connection, one after another, for so long or until they run out.
func (s *site) post(ctx context.Context, docs []document, duration time.Duration) (r rate, err error) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections}}
	defer client.CloseIdleConnections()
	callers, ctx := errgroup.WithContext(ctx)
	callers.SetLimit(connections)
	var counting sync.Mutex
	start := time.Now()
	for i := 0; i < len(docs) && time.Since(start) < duration && ctx.Err() == nil; i++ {
		callers.Go(func() error {
			response, err := client.Post(s.worker.HTTP+"/v1/score", "application/json", bytes.NewReader(docs[i].message))
			if err != nil {
				return err
			}
			defer response.Body.Close()
			if _, err := io.Copy(io.Discard, response.Body); err != nil {
				return err
			} else if response.StatusCode != http.StatusOK {
				return fmt.Errorf("document %d got %s", i, response.Status)
			}
			counting.Lock()
			defer counting.Unlock()
			r.add(docs[i].size)
			return nil
		})
	}
	err = callers.Wait()
	r.took = time.Since(start)
	return r, err
}
