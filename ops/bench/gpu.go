package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
)

// gpu checks a host's device against its CPU. With --device cpu it is a rehearsal.
func (b *bench) gpu() error {
	for _, language := range []string{"ar", "vi", "en"} {
		if err := b.parity(language); err != nil {
			return err
		}
	}
	onCPU, err := b.stream("ar", article, schema.Document{}, "READLEVEL_DEVICE=cpu")
	if err != nil {
		return err
	}
	onDevice, err := b.stream("ar", article, schema.Document{})
	if err != nil {
		return err
	}
	bare, err := b.bare("", "ar-barec")
	if err != nil {
		return err
	}
	show("JetStream, articles, on the CPU", "%v", onCPU)
	show("JetStream, articles, on "+string(b.Device), "%v", onDevice)
	show("the bare graph on "+string(b.Device), "%v", bare)
	atLeast("the device over the CPU", onDevice.over(onCPU), 1)
	atLeast("thousand sentences a second", onDevice.sentencesASecond()/1000, 150)
	// This process keeps the CUDA context that it compared levels in.
	others := b.deviceMemory()
	return b.withSite(nil, func(s *site) error { return b.loadThenDrain(s, others) })
}

func (b *bench) parity(language string) error {
	c, err := b.corpus(language)
	if err != nil {
		return err
	}
	doc := &schema.Document{ID: "parity", Language: language, Sentences: c.sentences[:min(len(c.sentences), 10_000)]}
	var results []*schema.Result
	for _, device := range []scorer.Device{b.Device, scorer.CPU} {
		if err := b.withScorer(device, "", func(s *scorer.Scorer) error {
			result, err := s.Score(b.ctx, doc)
			results = append(results, result)
			return err
		}); err != nil {
			return err
		}
	}
	same := 0
	for i, s := range results[0].Sentences {
		if s.Level == results[1].Sentences[i].Level {
			same++
		}
	}
	share := float64(same) / float64(len(doc.Sentences))
	b.require(atLeast(language+": share of sentences with the CPU's level", share, 0.995), language+": the device's levels differ from the CPU's")
	return nil
}

// loadThenDrain watches the device's memory under load, less the MiB that others held
// before the worker started, and then stops the worker with work in hand.
func (b *bench) loadThenDrain(s *site, others float64) error {
	docs, err := b.documents("ar", article, schema.Document{})
	if err != nil {
		return err
	}
	if b.Device.IsGPU() {
		readings, _, err := s.watch(b.ctx, docs, 10*b.Each, func() float64 { return b.deviceMemory() - others })
		if err != nil {
			return err
		}
		b.require(showGrowth("device memory", readings), "the device's memory grows, or nvidia-smi cannot read it")
		atMost("GB of the device's memory at the peak", slices.Max(readings)*(1<<20)/1e9, 2)
	}
	for _, doc := range docs[:min(len(docs), 3000)] {
		if _, err := s.js.PublishAsync(schema.DefaultPrefix.Subject(schema.Documents, tenant), doc.message); err != nil {
			return err
		}
	}
	<-s.js.PublishAsyncComplete()
	start := time.Now()
	if err := s.worker.Stop(); err != nil {
		return err
	}
	consumer, err := s.js.Consumer(b.ctx, schema.DefaultPrefix.Stream(schema.Documents), schema.DefaultPrefix.Consumer())
	if err != nil {
		return err
	}
	unsettled := consumer.CachedInfo().NumAckPending
	show("SIGTERM under load", "exit status 0 after %v, %d documents unsettled", time.Since(start).Round(time.Millisecond), unsettled)
	b.require(unsettled == 0, "the drain left documents unsettled")
	return nil
}

// deviceMemory returns the MiB in use on the device, or 0 if it cannot be read.
func (b *bench) deviceMemory() (used float64) {
	_, number, _ := strings.Cut(string(b.Device), ":")
	output, _ := exec.CommandContext(b.ctx, "nvidia-smi", "--id="+cmp.Or(number, "0"), "--query-gpu=memory.used", "--format=csv,noheader,nounits").Output()
	_, _ = fmt.Sscan(string(output), &used)
	return used
}
