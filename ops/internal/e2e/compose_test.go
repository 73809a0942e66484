package e2e

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/readlevel/readlevel/ops/internal/testbed"
	"github.com/readlevel/readlevel/worker"
)

// programs builds the binaries once.
var programs func() (testbed.Programs, error)

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "readlevel-programs")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	if err := os.Chdir("../.."); err != nil { // The tests name files from ops/.
		panic(err)
	}
	programs = sync.OnceValues(func() (testbed.Programs, error) { return testbed.Build(context.Background(), folder) })
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newTestbed(t *testing.T) *testbed.Env {
	t.Helper()
	built, err := programs()
	check(t, err)
	r, err := testbed.New(built)
	check(t, err)
	t.Cleanup(func() { r.Close() })
	return r
}

// command prepares a program on PATH, or skips the test.
func command(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not on PATH", program)
	}
	return exec.CommandContext(t.Context(), program, args...)
}

// output returns what a command that must succeed prints.
func output(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	var complaints strings.Builder
	cmd.Stderr = &complaints
	printed, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, printed, &complaints)
	}
	return printed
}

func readYAML(t *testing.T, path string, into any) {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	check(t, yaml.Unmarshal(content, into))
}

// checkSetting fails for a variable that looks like a setting but is none.
func checkSetting(t *testing.T, name string) {
	t.Helper()
	if strings.HasPrefix(name, "READLEVEL_") && !slices.Contains(worker.Variables(), name) {
		t.Errorf("%s is no setting", name)
	}
}

func TestComposeStackIsValidAndOnlyOnLoopback(t *testing.T) {
	var stack struct {
		Services map[string]struct {
			Environment map[string]string
			Volumes     []struct{ Type, Source string }
			Ports       []struct {
				Host string `yaml:"host_ip"`
			}
		}
	}
	check(t, yaml.Unmarshal(output(t, command(t, "docker-compose", "--file", "compose/compose.yaml", "config")), &stack))
	for name, service := range stack.Services {
		for variable := range service.Environment {
			checkSetting(t, variable)
		}
		for _, volume := range service.Volumes {
			if _, err := os.Stat(volume.Source); volume.Type == "bind" && err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		for _, port := range service.Ports {
			if port.Host != "127.0.0.1" {
				t.Errorf("%s publishes a port on %q", name, port.Host)
			}
		}
	}
	if len(stack.Services["worker"].Ports) == 0 {
		t.Error("the stack has no worker with a port")
	}
	output(t, command(t, newTestbed(t).Server, "-t", "--config", "compose/nats.conf"))
	output(t, command(t, "promtool", "check", "config", "compose/prometheus.yaml"))
}
