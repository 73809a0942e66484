package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/ops/internal/testbed"
)

// levels is what must be equal in two answers to one text.
type levels struct {
	Level     int
	Sentences []struct{ Start, End, Level int }
	Error     struct{ Code string }
}

// record is a result, or the document in a dead letter, as read from its stream.
type record struct {
	levels
	ID      string
	Seq     uint64
	subject string
}

// verdict counts what became of the documents.
type verdict struct {
	accepted, faults, poisoned, restarts int
	// Each of these must be zero.
	lost, answeredTwice, wrong, goodButDead, unexpected int
}

func (v verdict) passed() bool {
	return v.accepted > 0 && v.lost+v.answeredTwice+v.wrong+v.goodButDead+v.unexpected == 0
}

func (v verdict) String() string {
	return fmt.Sprintf("%d documents, %d faults, %d workers restarted after dying: %d lost, %d answered twice, %d answered wrongly, "+
		"%d good ones dead-lettered, %d answers to nothing; %d that crash a worker were given up",
		v.accepted, v.faults, v.restarts, v.lost, v.answeredTwice, v.wrong, v.goodButDead, v.unexpected, v.poisoned)
}

// check compares the streams with the accepted documents and their expected levels.
func check(accepted map[string]submission, expected map[string]levels, results, dead []record) verdict {
	v := verdict{accepted: len(accepted)}
	answers, letters := map[string][]record{}, map[string]int{}
	for _, result := range results {
		if _, known := accepted[result.ID]; !known {
			v.unexpected++
		}
		answers[result.ID] = append(answers[result.ID], result)
	}
	for _, letter := range dead {
		if letters[letter.ID]++; !strings.HasPrefix(letter.ID, poisonID) {
			v.goodButDead++
		}
	}
	for id, sent := range accepted {
		got, want, isPoison := answers[id], expected[sent.text], strings.HasPrefix(id, poisonID)
		if isPoison {
			want = levels{Error: struct{ Code string }{"attempts_exhausted"}}
		}
		switch {
		case len(got) == 0, isPoison && letters[id] == 0:
			v.lost++
		case len(got) > 1, letters[id] > 1:
			v.answeredTwice++
		case got[0].Seq != sent.seq, got[0].subject != "readlevel.results."+sent.tenant, !reflect.DeepEqual(got[0].levels, want):
			v.wrong++
		case isPoison:
			v.poisoned++
		}
	}
	return v
}

// expect has `readlevel score`, which uses no broker, level the texts.
func expect(ctx context.Context, bed *testbed.Env, texts []string) (map[string]levels, error) {
	var input bytes.Buffer
	for _, text := range texts {
		input.Write(append(message(text, text), '\n'))
	}
	command := bed.Command(ctx, []string{"READLEVEL_DEVICE=cpu"}, "score", "--json")
	command.Stdin = &input
	output, err := command.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("readlevel score: %w\n%.500s", err, output)
	}
	expected := map[string]levels{}
	for line := range bytes.Lines(output) {
		var result record
		if err := json.Unmarshal(line, &result); err != nil {
			return nil, err
		}
		expected[result.ID] = result.levels
	}
	return expected, nil
}

// read returns all that a stream holds. After the last fault the cluster may still be
// electing leaders, so it tries until it succeeds.
func (s *deployment) read(ctx context.Context, name string) (records []record, err error) {
	err = testbed.Await(ctx, func() error {
		records, err = s.readOnce(ctx, name)
		return err
	})
	return records, err
}

func (s *deployment) readOnce(ctx context.Context, name string) ([]record, error) {
	stream, err := s.stream(ctx, name)
	if err != nil {
		return nil, err
	}
	consumer, err := stream.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{})
	if err != nil {
		return nil, err
	}
	messages, err := consumer.Messages()
	if err != nil {
		return nil, err
	}
	defer messages.Stop()
	var records []record
	for range stream.CachedInfo().State.Msgs {
		msg, err := messages.Next(jetstream.NextMaxWait(10 * ackWait))
		if err == nil && msg.Subject() != filler {
			records = append(records, record{subject: msg.Subject()})
			err = json.Unmarshal(msg.Data(), &records[len(records)-1])
		}
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", name, err)
		}
	}
	return records, nil
}
