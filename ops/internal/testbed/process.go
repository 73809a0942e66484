package testbed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// ErrEnded says that a process which was waited for has exited.
var ErrEnded = errors.New("the process has ended")

// Process is a server or a worker that can be stopped and started again with the
// same store and addresses. It is not safe for concurrent use.
type Process struct {
	// URL is where NATS clients reach a server, or a worker's embedded one.
	URL string
	// HTTP is the base URL of its probes and metrics.
	HTTP string

	args, env []string
	log       string
	probe     string
	cmd       *exec.Cmd
	ended     chan struct{}
}

// NewServer prepares a nats-server with JetStream, and further flags of its own.
func (e *Env) NewServer(flags ...string) (*Process, error) {
	return e.newProcess("/healthz", func(p *Process, folder, client, monitor string) {
		port := func(address string) string { return address[strings.LastIndex(address, ":")+1:] }
		p.args = append([]string{e.Server, "-js", "-sd", folder, "-a", "127.0.0.1", "-p", port(client), "-m", port(monitor)}, flags...)
	})
}

// NewWorker prepares a `readlevel serve` with the variables of env. Unless they
// give READLEVEL_NATS_URL, it embeds a server.
func (e *Env) NewWorker(env ...string) (*Process, error) {
	return e.newProcess("/readyz", func(p *Process, folder, client, monitor string) {
		p.args = []string{e.Worker, "serve"}
		p.env = append([]string{"READLEVEL_DATA_DIR=" + folder, "READLEVEL_NATS_LISTEN=" + client, "READLEVEL_HTTP_ADDR=" + monitor}, env...)
	})
}

// StartServer is [Env.NewServer] and [Process.Start].
func (e *Env) StartServer(ctx context.Context, flags ...string) (*Process, error) {
	p, err := e.NewServer(flags...)
	if err != nil {
		return nil, err
	}
	return p, p.Start(ctx)
}

// StartWorker is [Env.NewWorker] and [Process.Start].
func (e *Env) StartWorker(ctx context.Context, env ...string) (*Process, error) {
	p, err := e.NewWorker(env...)
	if err != nil {
		return nil, err
	}
	return p, p.Start(ctx)
}

func (e *Env) newProcess(probe string, describe func(p *Process, folder, client, monitor string)) (*Process, error) {
	folder, folderErr := os.MkdirTemp(e.Folder, "")
	client, clientErr := FreeAddress()
	monitor, monitorErr := FreeAddress()
	if err := errors.Join(folderErr, clientErr, monitorErr); err != nil {
		return nil, err
	}
	p := &Process{URL: "nats://" + client, HTTP: "http://" + monitor, log: filepath.Join(folder, "log"), probe: probe}
	describe(p, folder, client, monitor)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.processes = append(e.processes, p)
	return p, nil
}

// Start launches the process and waits until it is ready.
func (p *Process) Start(ctx context.Context) error {
	if err := p.Launch(); err != nil {
		return err
	}
	return p.AwaitReady(ctx)
}

// Launch starts the process without waiting, as the nodes of a cluster need.
func (p *Process) Launch() error {
	log, err := os.OpenFile(p.log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd, ended := exec.Command(p.args[0], p.args[1:]...), make(chan struct{})
	cmd.Env, cmd.Stdout, cmd.Stderr = environment(p.env), log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	p.cmd, p.ended = cmd, ended
	go func() {
		defer close(ended)
		_ = cmd.Wait() // Stop reads the outcome from ProcessState.
	}()
	return nil
}

// AwaitReady waits for the process's probe. Its error holds the process's log.
func (p *Process) AwaitReady(ctx context.Context) error {
	err := Await(ctx, func() error {
		if !p.Running() {
			return ErrEnded
		}
		_, err := p.Get(ctx, p.probe)
		return err
	})
	if err != nil {
		return fmt.Errorf("%s is not ready: %w\n%s", filepath.Base(p.args[0]), err, p.Log())
	}
	return nil
}

// Running reports whether the process has been launched and has not ended.
func (p *Process) Running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return p.cmd != nil
	}
}

// PID returns the number of the latest launch.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal sends a signal, such as SIGSTOP.
func (p *Process) Signal(signal os.Signal) error { return p.cmd.Process.Signal(signal) }

// Kill ends the process with SIGKILL, if it runs.
func (p *Process) Kill() {
	if p.Running() {
		_ = p.cmd.Process.Kill() // It fails only if the process has just ended.
		<-p.ended
	}
}

// Stop sends SIGTERM and fails unless the process then exits with status 0.
func (p *Process) Stop() error {
	if err := p.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	select {
	case <-p.ended:
	case <-time.After(waitTimeout):
		p.Kill()
	}
	if !p.cmd.ProcessState.Success() {
		return fmt.Errorf("after SIGTERM: %v\n%s", p.cmd.ProcessState, p.Log())
	}
	return nil
}

// Log returns all that the process has printed, over all its launches.
func (p *Process) Log() string {
	log, _ := os.ReadFile(p.log) // Before the first launch there is none.
	return string(log)
}

// Get returns a page of the process, or an error unless its status is 200.
func (p *Process) Get(ctx context.Context, path string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.HTTP+path, http.NoBody)
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %s", path, response.Status, body)
	}
	return string(body), err
}

// Metrics returns a worker's metrics by name, each summed over its labels. A
// histogram gives name_sum and name_count.
func (p *Process) Metrics(ctx context.Context) (map[string]float64, error) {
	page, err := p.Get(ctx, "/metrics")
	if err != nil {
		return nil, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(page))
	sums := map[string]float64{}
	for name, family := range families {
		for _, m := range family.GetMetric() {
			sums[name] += m.GetCounter().GetValue() + m.GetGauge().GetValue()
			sums[name+"_sum"] += m.GetHistogram().GetSampleSum()
			sums[name+"_count"] += float64(m.GetHistogram().GetSampleCount())
		}
	}
	return sums, err
}
