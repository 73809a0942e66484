package consumers_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
)

// The script examples/check installs what the examples need, and then runs this test.
func TestExamplesPrintTheScorersLevels(t *testing.T) {
	cache := os.Getenv("EXAMPLES_CACHE")
	if cache == "" {
		t.Skip("run consumers/examples/check")
	}
	server := natstest.StartWithPermissions(t, serverConfig)
	first, second := "نام الطفل في سريره.", "طلع القمر فوق الجبل."
	result, err := natstest.Scorer(t).Score(t.Context(), &schema.Document{ID: "story-17", Language: "ar", Text: first + " " + second})
	if err != nil {
		t.Fatal(err)
	}
	want := fmt.Sprintf("story-17: level %d, typically %d\n%d %s\n%d %s\n",
		result.Level, result.TypicalLevel, result.Sentences[0].Level, first, result.Sentences[1].Level, second)

	for program, script := range map[string]string{"python3": "examples/python/level.py", "node": filepath.Join(cache, "javascript/level.js")} {
		t.Run(program, func(t *testing.T) {
			command := exec.CommandContext(t.Context(), program, script)
			command.Env = append(os.Environ(), "PYTHONPATH="+filepath.Join(cache, "python"), "PYTHONUTF8=1",
				"READLEVEL_NATS_URL="+strings.Replace(server.URL(), "//", "//acme:"+natstest.Password+"@", 1))
			if got, err := command.CombinedOutput(); err != nil || string(got) != want {
				t.Errorf("it printed\n%s\nand ended with %v; want\n%s", got, err, want)
			}
		})
	}
}
