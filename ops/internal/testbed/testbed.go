// Package testbed runs real nats-server and readlevel processes on loopback, for the
// end-to-end tests, the fault suite and the benchmarks.
//
// It imports no other package of this module.
package testbed

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// The programs that a testbed runs.
const (
	WorkerPackage = "github.com/readlevel/readlevel/worker/cmd/readlevel"
	ServerPackage = "github.com/nats-io/nats-server/v2"
)

// waitTimeout bounds every wait for a process.
const waitTimeout = 2 * time.Minute

// Programs are the paths of the two binaries.
type Programs struct{ Worker, Server string }

// Build compiles both programs into folder, with any further flags of go build. It
// must run within this module.
func Build(ctx context.Context, folder string, flags ...string) (Programs, error) {
	args := slices.Concat([]string{"build", "-trimpath", "-o", folder + string(filepath.Separator)}, flags, []string{WorkerPackage, ServerPackage})
	output, err := exec.CommandContext(ctx, "go", args...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("go build: %w\n%s", err, output)
	}
	return In(folder), err
}

// In returns the programs that lie in folder.
func In(folder string) Programs {
	return Programs{Worker: filepath.Join(folder, "readlevel"), Server: filepath.Join(folder, "nats-server")}
}

// Env owns a folder and the processes that it has started.
type Env struct {
	Programs
	// Folder holds the processes' stores and logs.
	Folder string

	mu        sync.Mutex
	processes []*Process
	disks     []*Disk
}

// New returns a testbed in a new temporary folder.
func New(programs Programs) (*Env, error) {
	folder, err := os.MkdirTemp("", "readlevel-testbed")
	return &Env{Programs: programs, Folder: folder}, err
}

// Close kills every process, unmounts the disks and removes the folder.
func (e *Env) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, p := range e.processes {
		p.Kill()
	}
	for _, d := range e.disks {
		d.unmount()
	}
	return os.RemoveAll(e.Folder)
}

// Command returns a readlevel command with the variables of env and none of this
// process's own settings, but for where ONNX Runtime lies.
func (e *Env) Command(ctx context.Context, env []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, e.Worker, args...)
	cmd.Env = environment(env)
	return cmd
}

func environment(env []string) []string {
	return append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "OTEL_") || strings.HasPrefix(entry, "READLEVEL_") && !strings.HasPrefix(entry, "READLEVEL_ONNXRUNTIME=")
	}), env...)
}

// FreeAddress returns a loopback address that nothing listens on.
func FreeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// Await polls until reached returns nil. It gives
// up at once on an error that wraps [ErrEnded].
func Await(ctx context.Context, reached func() error) error {
	ctx, cancel := context.WithTimeout(ctx, waitTimeout)
	defer cancel()
	for {
		err := reached()
		if err == nil || errors.Is(err, ErrEnded) {
			return err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w: %w", ctx.Err(), err)
		case <-time.After(10 * time.Millisecond):
		}
	}
}
