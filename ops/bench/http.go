package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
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
	ratios := make([]float64, 3)
	for i := range ratios {
		stream, err := b.stream("ar", article, schema.Document{})
		if err != nil {
			return err
		}
		err = b.withSite(nil, func(s *site) error {
			r, err := s.post(b.ctx, articles, b.Each)
			ratios[i] = r.over(stream)
			show(fmt.Sprintf("articles over %d connections", connections), "%v, %.2f of JetStream", r, ratios[i])
			return err
		})
		if err != nil {
			return err
		}
	}
	slices.Sort(ratios)
	atLeast("HTTP over JetStream", ratios[len(ratios)/2], 0.8)
	return nil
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
