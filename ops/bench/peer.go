package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// peer is BERT-base in PyTorch at its best on one language. Its weights are random.
type peer struct {
	// rate is in float32 on the CPU and in float16 on a GPU, and best in the fastest precision.
	rate
	best rate
	// model is the folder of its weights and tokenizer.
	model         string
	tokensPerWord float64
}

func (b *bench) python(args ...string) ([]byte, error) {
	cmd := exec.CommandContext(b.ctx, b.Python, args...)
	var complaints strings.Builder
	cmd.Env, cmd.Stderr = append(os.Environ(), "READLEVEL_BINARY="+b.testbed.Worker), &complaints
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w\n%s", b.Python, args[0], err, &complaints)
	}
	return output, nil
}

// peer times the peer once in a run.
func (b *bench) peer(language string) (*peer, error) {
	if p := b.peers[language]; p != nil {
		return p, nil
	}
	c, err := b.corpus(language)
	if err != nil {
		return nil, err
	}
	p := &peer{model: filepath.Join(b.testbed.Folder, "bert-"+language)}
	if err := os.WriteFile(p.model+".txt", []byte(strings.Join(c.sentences, "\n")), 0o600); err != nil {
		return nil, err
	}
	output, err := b.python("ops/bench/bert.py", p.model+".txt", p.model, "--device", string(b.Device), "--seconds", fmt.Sprint(b.Each.Seconds()))
	if err != nil {
		return nil, err
	}
	var timings []struct {
		Precision, Attention            string
		Batch, Sentences, Words, Tokens int
		Seconds                         float64
	}
	if err := json.Unmarshal(output, &timings); err != nil {
		return nil, err
	}
	for i, t := range timings {
		r := rate{t.Sentences, t.Words, time.Duration(t.Seconds * float64(time.Second))}
		show(fmt.Sprintf("%s: BERT-base, PyTorch %s, %s, batches of %d", language, t.Precision, t.Attention, t.Batch), "%v", r)
		if i == 0 || r.over(p.best) > 1 {
			p.best = r
		}
		if i == 0 {
			p.rate, p.tokensPerWord = r, float64(t.Tokens)/float64(t.Words)
		}
	}
	b.peers[language] = p
	return p, nil
}
