package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/readlevel/readlevel/ops/internal/testbed"
	"github.com/readlevel/readlevel/schema"
)

// baseline compares the worker with that of an earlier commit, each with its own bundles.
func (b *bench) baseline() error {
	current, earlier := b.testbed.Worker, filepath.Join(b.testbed.Folder, "baseline", "readlevel")
	if err := b.buildCommit(earlier); err != nil {
		return err
	}
	compare := func(what string, goal float64, time func() (rate, error)) error {
		ratio, err := inTurns(3, func() (float64, error) {
			b.testbed.Worker = earlier
			before, err := time()
			if b.testbed.Worker = current; err != nil {
				return 0, err
			}
			now, err := time()
			show(what, "%v, against %.0f", now, before.wordsASecond())
			return now.over(before), err
		})
		if err == nil {
			atLeast(what+", over commit "+b.Baseline, ratio, goal)
		}
		return err
	}
	for _, language := range []string{"ar", "vi", "en"} {
		goal := 1.0
		if language == "ar" {
			goal = 1.5
		}
		if err := compare(language+": JetStream, articles", goal, func() (rate, error) { return b.stream(language, article, schema.Document{}) }); err != nil {
			return err
		}
		messages, size, err := b.shortAndLong(language)
		if err != nil {
			return err
		}
		if err := compare(language+": score, short and long", goal, func() (rate, error) {
			used, err := b.score("messages.jsonl", messages)
			return rate{size.sentences, size.words, used.took}, err
		}); err != nil {
			return err
		}
	}
	return nil
}

// inTurns returns the median of some ratios, each of two timings that follow one another.
func inTurns(turns int, ratio func() (float64, error)) (median float64, err error) {
	ratios := make([]float64, turns)
	for i := range ratios {
		if ratios[i], err = ratio(); err != nil {
			return 0, err
		}
	}
	slices.Sort(ratios)
	return ratios[turns/2], nil
}

// buildCommit builds the baseline's worker at a path, in a checkout beside it.
func (b *bench) buildCommit(path string) error {
	folder := filepath.Dir(path)
	for _, command := range [][]string{
		{"git", "clone", "--quiet", "--shared", "--no-checkout", ".", folder},
		{"git", "-C", folder, "checkout", "--quiet", b.Baseline},
		{"go", "-C", folder, "build", "-trimpath", "-o", path, testbed.WorkerPackage},
	} {
		if printed, err := exec.CommandContext(b.ctx, command[0], command[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("building commit %s: %w\n%s", b.Baseline, err, printed)
		}
	}
	return nil
}

// shortAndLong returns JSON Lines of up to 3,000 documents of 3, 12 and 40 sentences, no two alike.
func (b *bench) shortAndLong(language string) (messages []byte, size rate, err error) {
	const each = 1000
	c, err := b.corpus(language)
	if err != nil {
		return nil, size, err
	}
	lengths, unused := []int{3, 12, article}, c.sentences
	count := min(each, len(unused)/(3+12+article))
	var lines [][]byte
	for _, length := range lengths {
		docs, err := (&corpus{language, unused[:count*length]}).documents(length, schema.Document{})
		if err != nil {
			return nil, size, err
		}
		for _, doc := range docs {
			lines = append(lines, doc.message)
			size.add(doc.size)
		}
		unused = unused[count*length:]
	}
	rand.New(rand.NewPCG(5, 6)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	return bytes.Join(lines, []byte("\n")), size, nil
}
