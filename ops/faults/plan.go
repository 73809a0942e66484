package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/readlevel/readlevel/ops/internal/testbed"
)

// plan describes a run.
type plan struct {
	seed      uint64
	documents int
	// count faults are done, in shuffled rounds of them all.
	faults   []fault
	count    int
	longest  time.Duration
	ackFirst bool
	logf     func(format string, args ...any)
}

// run returns an error if the deployment did not recover, and otherwise the verdict.
func (p plan) run(ctx context.Context, programs testbed.Programs) (v verdict, err error) {
	bed, err := testbed.New(programs)
	if err != nil {
		return v, err
	}
	defer bed.Close()
	expected, err := expect(ctx, bed, texts())
	if err != nil {
		return v, err
	}
	s := &deployment{random: rand.New(rand.NewPCG(p.seed, 0)), longest: p.longest, routes: map[[2]int]*proxy{}}
	defer s.close()
	defer func() {
		if err != nil || !v.passed() && !p.ackFirst {
			p.showLogs(s)
		}
	}()
	for range clusterSize {
		disk, err := bed.NewDisk(4 << 30)
		if err != nil {
			p.logf("leaving out the full disk: %v", err)
			s.disks, p.faults = nil, slices.DeleteFunc(slices.Clone(p.faults), func(f fault) bool { return f.name == diskFault })
			break
		}
		s.disks = append(s.disks, disk)
	}
	if err := p.start(ctx, bed, s); err != nil {
		return v, err
	}
	if err := p.doFaults(ctx, s); err != nil {
		return v, err
	}
	results, resultsErr := s.read(ctx, resultsStream)
	dead, deadErr := s.read(ctx, deadStream)
	v = check(s.sender.accepted, expected, results, dead)
	v.faults, v.restarts = p.count, s.restarts
	return v, errors.Join(resultsErr, deadErr)
}

func (p plan) start(ctx context.Context, bed *testbed.Env, s *deployment) error {
	url, err := s.startServers(ctx, bed, 64<<20+p.documents<<10)
	if err != nil {
		return err
	}
	if err := s.connect(url); err != nil {
		return err
	}
	s.sender = &sender{js: s.js, texts: texts(), accepted: map[string]submission{}}
	env := []string{"READLEVEL_NATS_URL=" + url}
	if p.ackFirst {
		env = append(env, ackFirstVariable+"=1")
	}
	return s.startWorkers(ctx, bed, env...)
}

func (p plan) doFaults(ctx context.Context, s *deployment) error {
	var order []int
	for len(order) < p.count {
		order = append(order, s.random.Perm(len(p.faults))...)
	}
	for i, index := range order[:p.count] {
		f, began := p.faults[index], time.Now()
		if err := s.underLoad(ctx, f, (p.documents+i)/p.count); err != nil {
			return fmt.Errorf("%s: %w; %s", f.name, err, s.backlog(ctx))
		}
		p.logf("%2d. %s (%.1f s); %s", i+1, f.name, time.Since(began).Seconds(), s.backlog(ctx))
	}
	if err := startAll(ctx, s.servers); err != nil { // This waits until every server has caught up.
		return err
	}
	return s.awaitEmptyQueue(ctx)
}

// underLoad does a fault while documents are on their way. The next begins as soon
// as the workers are ready, with whatever this one has left unanswered.
func (s *deployment) underLoad(ctx context.Context, f fault, documents int) error {
	if err := s.sender.send(ctx, documents/3); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	sent := make(chan error, 1)
	go func() { sent <- s.sender.send(ctx, documents-documents/3) }()
	if err := f.do(s, ctx); err != nil {
		return err
	}
	if err := s.awaitWorkers(ctx); err != nil {
		return err
	}
	return <-sent
}

func (p plan) showLogs(s *deployment) {
	const lines = 10
	for _, process := range append(s.servers, s.workers...) {
		log := strings.Split(process.Log(), "\n")
		p.logf("the log of %s ends:\n%s", process.HTTP, strings.Join(log[max(len(log)-lines, 0):], "\n"))
	}
}
