// Command faults runs three nats-server nodes and three workers on loopback, does
// one fault after another to them under load, and then checks that every accepted
// document got exactly one result, with the right levels. Run it within this module.
//
// It imports only testbed: its sender and checker share no code with the worker.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	p := plan{faults: allFaults(), logf: log.Printf}
	flag.Uint64Var(&p.seed, "seed", 1, "chooses the order of the faults, their victims and their lengths")
	flag.IntVar(&p.documents, "documents", 100_000, "how many documents to send")
	flag.IntVar(&p.count, "faults", 50, "how many faults to do")
	flag.DurationVar(&p.longest, "longest", 6*time.Second, "how long a fault may last")
	flag.BoolVar(&p.ackFirst, "ack-first", false, "have the workers acknowledge before they publish, which the checker must catch")
	flag.Parse()
	if err := report(p); err != nil {
		log.Fatal(err)
	}
}

func report(p plan) error {
	if p.count < 1 || p.documents < p.count || p.longest < time.Millisecond {
		return errors.New("give at least one fault, as many documents, and a length of a millisecond")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	folder, err := os.MkdirTemp("", "readlevel-faults")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	programs, err := build(ctx, folder)
	if err != nil {
		return err
	}
	v, err := p.run(ctx, programs)
	if err != nil {
		return err
	}
	fmt.Println(v)
	if !v.passed() {
		return errors.New("some documents were lost, answered twice or answered wrongly")
	}
	return nil
}
