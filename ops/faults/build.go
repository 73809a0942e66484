package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/readlevel/readlevel/ops/internal/testbed"
)

// The switches of the worker that build makes. A released worker has none.
const (
	// ackFirstVariable moves the acknowledgement before the publish.
	ackFirstVariable = "FAULTS_ACK_FIRST"
	// poisonID begins the id of a document that kills the process which scores it.
	poisonID = "poison-"
)

//go:embed testdata/inference.go
var inferenceSwitch string

// patch puts code at the top of a function, and imports for it.
type patch struct{ file, function, code, imports string }

func patches() []patch {
	return []patch{
		{"scorer/internal/infer/onnx/session.go", "func (s *Session) Run(", "if err := injectedFault(); err != nil { return err }", ""},
		{
			"scorer/scorer.go", "func (s *Scorer) Score(",
			fmt.Sprintf("if patchStrings.HasPrefix(doc.ID, %q) { patchSyscall.Kill(patchSyscall.Getpid(), patchSyscall.SIGKILL); select {} }", poisonID),
			`import (patchStrings "strings"; patchSyscall "syscall")`,
		},
		{
			"consumers/handler.go", "func (l *documentLane) handle(",
			fmt.Sprintf(`if patchOS.Getenv(%q) != "" { d.AckSync() }`, ackFirstVariable), `import patchOS "os"`,
		},
	}
}

func (p patch) apply(source string) (string, error) {
	before, rest, found := strings.Cut(source, "\n"+p.function)
	signature, body, opens := strings.Cut(rest, "{\n")
	if !found || !opens {
		return "", fmt.Errorf("%s no longer has %q; update the patches of ops/faults", p.file, p.function)
	}
	before = strings.Replace(before, "\nimport ", "\n"+p.imports+"\nimport ", 1)
	return before + "\n" + p.function + signature + "{\n" + p.code + "\n" + body, nil
}

// build compiles nats-server, and the worker with the switches patched in through a build overlay.
func build(ctx context.Context, folder string) (testbed.Programs, error) {
	goMod, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return testbed.Programs{}, fmt.Errorf("go env: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(goMod)))
	sources := map[string]string{"scorer/internal/infer/onnx/injected.go": inferenceSwitch}
	for _, p := range patches() {
		source, err := os.ReadFile(filepath.Join(root, p.file))
		if err == nil {
			sources[p.file], err = p.apply(string(source))
		}
		if err != nil {
			return testbed.Programs{}, err
		}
	}
	replace := map[string]string{}
	for file, source := range sources {
		patched := filepath.Join(folder, filepath.Base(file))
		replace[filepath.Join(root, file)] = patched
		if err := os.WriteFile(patched, []byte(source), 0o600); err != nil {
			return testbed.Programs{}, err
		}
	}
	overlay := filepath.Join(folder, "overlay.json")
	description, err := json.Marshal(map[string]any{"Replace": replace})
	if err == nil {
		err = os.WriteFile(overlay, description, 0o600)
	}
	if err != nil {
		return testbed.Programs{}, err
	}
	return testbed.Build(ctx, folder, "-overlay", overlay)
}
