package main

import (
	"cmp"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/readlevel/readlevel/worker/internal/files"
)

// progressDelay is how long work may take before a bar is worth showing.
const progressDelay = 500 * time.Millisecond

// progress shows on a terminal how much of the inputs is done, once the work has
// proved long. It is not safe for concurrent use.
type progress struct {
	// terminal is nil where no bar is shown.
	terminal io.Writer
	paths    []string
	start    time.Time
	done     int64
	bar      *progressbar.ProgressBar
}

func newProgress(s *session, paths []string) *progress {
	p := &progress{paths: paths, start: time.Now()}
	if isTerminal(s.stderr) && len(paths) > 0 {
		p.terminal = s.stderr
	}
	return p
}

func (p *progress) add(bytes int64) {
	p.done += bytes
	if p.terminal == nil || time.Since(p.start) < progressDelay {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(cmp.Or(files.Size(p.paths), -1), progressbar.OptionSetWriter(p.terminal),
			progressbar.OptionShowBytes(true), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetSpinnerChangeInterval(0))
	}
	_ = p.bar.Set64(p.done) // A bar that cannot be drawn is no reason to stop.
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// around returns out, made to clear the bar first if they share a terminal.
func (p *progress) around(out io.Writer) io.Writer {
	if p.terminal == nil || !isTerminal(out) {
		return out
	}
	return writerFunc(func(data []byte) (int, error) {
		p.clear()
		return out.Write(data)
	})
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
