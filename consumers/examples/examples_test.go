package examples_test

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/readlevel/readlevel/consumers"
	"github.com/readlevel/readlevel/consumers/natstest"
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
	"github.com/readlevel/readlevel/scorer"
	"github.com/readlevel/readlevel/worker"
)

// example runs programs of one language beside its example, as the tenant acme.
type example struct {
	language, folder, url string
	// command takes a program's source as its last argument.
	command []string
}

func (e example) run(ctx context.Context, args ...string) (string, error) {
	command := exec.CommandContext(ctx, e.command[0], args...)
	command.Dir, command.Env = e.folder, append(os.Environ(), "PYTHONUTF8=1", "READLEVEL_NATS_URL="+e.url)
	printed, err := command.CombinedOutput()
	return string(printed), err
}

func (e example) expectOfSource(t *testing.T, source, want string) {
	t.Helper()
	if got, err := e.run(t.Context(), append(e.command[1:], source)...); err != nil || !regexp.MustCompile(want).MatchString(got) {
		t.Errorf("%s\nprinted\n%s\nand ended with %v; want %s", source, got, err, want)
	}
}

// The script check installs what the examples need, and then runs this test.
func TestExamples(t *testing.T) {
	cache := os.Getenv("EXAMPLES_CACHE")
	if cache == "" {
		t.Skip("run consumers/examples/check")
	}
	// The cap is below the number of callers, so some have to wait.
	server := natstest.StartWithPermissions(t, "../../ops/nats/server.conf", func(c *consumers.Config) { c.TenantBacklog = 20 })
	url := strings.Replace(server.URL(), "//", "//acme:"+natstest.Password+"@", 1)
	first, second := "نام الطفل في سريره.", "طلع القمر فوق الجبل."
	story, err := natstest.Scorer(t).Score(t.Context(), &schema.Document{ID: "story-17", Text: first + " " + second})
	check(t, err)
	levels := fmt.Sprintf("level %d, typically %d\n", story.Level, story.TypicalLevel)
	book := filepath.Join(t.TempDir(), "book.epub")
	check(t, os.WriteFile(book, schematest.EPUB("", first+" "+second).Zip(t), 0o600))
	manual, err := os.ReadFile("../../docs/clients.md")
	check(t, err)
	port := startHTTP(t)

	for script, e := range map[string]example{
		"level.py": {"python", filepath.Join(cache, "python"), url, []string{"python3", "-c"}},
		"level.js": {"javascript", filepath.Join(cache, "javascript"), url, []string{"node", "--input-type=module", "-e"}},
	} {
		t.Run(e.language+": processes get their own results", func(t *testing.T) {
			var processes errgroup.Group
			for i := range 6 {
				args, want := []string{script}, fmt.Sprintf("story-17: %s%d %s\n%d %s\n", levels, story.Sentences[0].Level, first, story.Sentences[1].Level, second)
				if i%2 == 1 {
					args, want = append(args, book), book+": "+levels
				}
				processes.Go(func() error {
					if got, err := e.run(t.Context(), args...); err != nil || got != want {
						return fmt.Errorf("it printed\n%s\nand ended with %w; want\n%s", got, err, want)
					}
					return nil
				})
			}
			check(t, processes.Wait())
		})
		t.Run(e.language+": fifty callers send and get over 1 MiB", func(t *testing.T) {
			source, err := os.ReadFile("testdata/callers" + filepath.Ext(script))
			check(t, err)
			e.expectOfSource(t, string(source), `\A50 callers got their own results\n\z`)
		})
		t.Run(e.language+": the manual's programs run", func(t *testing.T) {
			programs := regexp.MustCompile("(?s)```"+e.language+"\n(.*?)```").FindAllStringSubmatch(string(manual), -1)
			if len(programs) < 2 {
				t.Errorf("the manual has %d programs", len(programs))
			}
			for _, program := range programs {
				e.expectOfSource(t, strings.NewReplacer("nats://127.0.0.1:4222", url, "localhost:8080", port).Replace(program[1]), `\A[a-z]{2} \d+\n\z`)
			}
		})
	}
}

// startHTTP starts a whole worker, and returns the address of its HTTP port.
func startHTTP(t *testing.T) string {
	settings := worker.DefaultSettings()
	settings.HTTPAddr, settings.URL, settings.Device = "127.0.0.1:0", natstest.Start(t).URL(), scorer.CPU
	started, err := worker.Start(t.Context(), settings, slog.New(slog.DiscardHandler))
	check(t, err)
	ended := make(chan error)
	go func() { ended <- started.Run(t.Context()) }()
	t.Cleanup(func() { check(t, <-ended) })
	return started.HTTP
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
