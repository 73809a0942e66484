package main

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/readlevel/readlevel/ops/internal/testbed"
)

// sendersAtOnce is how many publishes wait for their PubAck at a time.
const sendersAtOnce = 256

// texts returns stories of one or two sentences, from easy to hard.
func texts() []string {
	sentences := []string{
		"قطة.", "نام الطفل.", "هذا بيت كبير.", "لعبت سلمى بالكرة في الحديقة.", "سافر جدي إلى القرية ليزور أصدقاءه القدامى.",
		"تتبخر مياه البحار حين تشتد حرارة الشمس، ثم تتكاثف فتصير غيوما.",
		"أسهمت الثورة الصناعية في إعادة تشكيل البنى الاقتصادية والاجتماعية للمدن.",
		"ولا ينفك الاستدلال البرهاني مفتقرا إلى مقدمات يقينية لا يتطرق إليها الاحتمال.",
	}
	all := sentences
	for _, first := range sentences {
		for _, second := range sentences {
			all = append(all, first+" "+second)
		}
	}
	return all
}

// submission is a document whose PubAck has come.
type submission struct {
	seq    uint64
	tenant string
	text   string
}

// sender publishes as docs/delivery.md tells a plain client to: with a Nats-Msg-Id,
// again and again until the PubAck comes.
type sender struct {
	js    jetstream.JetStream
	texts []string
	next  atomic.Int64

	mu       sync.Mutex
	accepted map[string]submission
}

func (s *sender) send(ctx context.Context, count int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(sendersAtOnce)
	for range count {
		group.Go(func() error {
			_, err := s.sendOne(ctx, "story-")
			return err
		})
	}
	return group.Wait()
}

func (s *sender) sendPoison(ctx context.Context) (seq uint64, err error) {
	return s.sendOne(ctx, poisonID)
}

func (s *sender) sendOne(ctx context.Context, kind string) (seq uint64, err error) {
	// One tenant sends most, so that workers take the others' documents out of order.
	number := int(s.next.Add(1))
	id, sent := fmt.Sprint(kind, number), submission{tenant: fmt.Sprint("tenant-", max(number%20-15, 0)), text: s.texts[number%len(s.texts)]}
	err = testbed.Await(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		ack, err := s.js.Publish(ctx, "readlevel.documents."+sent.tenant, message(id, sent.text), jetstream.WithMsgID(id))
		if err != nil {
			time.Sleep(200 * time.Millisecond) // The senders together would swamp a server that is starting.
			return err
		}
		sent.seq = ack.Sequence
		return nil
	})
	if err != nil {
		return 0, fmt.Errorf("send %s: %w", id, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.accepted[id] = sent
	return sent.seq, nil
}

func message(id, text string) []byte {
	body, _ := json.Marshal(map[string]string{"id": id, "language": "ar", "text": text}) // Strings cannot fail.
	return body
}
