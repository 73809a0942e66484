package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/readlevel/readlevel/schema"
)

// command times `readlevel score`: its start, and its growth up to the size limit.
func (b *bench) command() error {
	c, err := b.corpus("ar")
	if err != nil {
		return err
	}
	if err := b.coldStart(); err != nil {
		return err
	}
	whole := strings.Join(c.sentences, "\n\n")
	whole = strings.Repeat(whole, 1+schema.MaxTextBytes/len(whole))
	var smaller usage
	for _, size := range []int{schema.MaxTextBytes / 100, schema.MaxTextBytes / 10, schema.MaxTextBytes} {
		text := whole[:strings.LastIndexByte(whole[:size], '\n')]
		used, err := b.score("text.txt", []byte(text))
		if err != nil {
			return err
		}
		r := rate{strings.Count(text, "\n\n") + 1, words(text), used.took}
		show(fmt.Sprintf("one file of %.1f MiB", float64(size)/mebibyte), "%v, %.0f MiB", r, used.peak)
		if smaller.took > 0 {
			atMost("ten times the text, times the time", used.took.Seconds()/smaller.took.Seconds(), 12)
			atMost("ten times the text, times the memory", used.peak/smaller.peak, 12)
		}
		smaller = used
	}
	return nil
}

const mebibyte = 1 << 20

// usage is a process's time, and its peak memory in MiB where Linux tells it.
type usage struct {
	took time.Duration
	peak float64
}

func (b *bench) score(name string, content []byte) (usage, error) {
	path := filepath.Join(b.testbed.Folder, name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return usage{}, err
	}
	cmd := b.testbed.Command(b.ctx, []string{"READLEVEL_DEVICE=" + string(b.Device)}, "score", "--json", path)
	cmd.Stderr = os.Stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return usage{}, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	// A child's rusage would count this process's memory too, from before its exec.
	for used := (usage{}); ; {
		select {
		case err := <-ended:
			used.took = time.Since(start)
			return used, err
		case <-time.After(20 * time.Millisecond):
			used.peak = max(used.peak, memory(cmd.Process.Pid, "VmHWM"))
		}
	}
}

// memory returns a line of a process's status in MiB, or 0 if there is none.
func memory(pid int, line string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), line+":")
	var kibibytes float64
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes / 1024
}

func (b *bench) coldStart() error {
	var floors, starts []time.Duration
	for range 15 {
		printed, err := b.inside(nil, "load")
		if err != nil {
			return err
		}
		floor, err := time.ParseDuration(printed)
		if err != nil {
			return err
		}
		used, err := b.score("text.txt", []byte("خرج الفلاح في الصباح الباكر إلى حقله القريب من النهر."))
		if err != nil {
			return err
		}
		floors, starts = append(floors, floor), append(starts, used.took)
	}
	slices.Sort(floors)
	slices.Sort(starts)
	floor, start := percentile(floors, 50), percentile(starts, 50)
	show("one sentence, medians", "score %v, loading ONNX Runtime and the graph %v", start, floor)
	atMost("score over that loading", start.Seconds()/floor.Seconds(), 5)
	return nil
}
