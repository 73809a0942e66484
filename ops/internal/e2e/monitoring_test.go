package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/readlevel/readlevel/consumers/client"
	"github.com/readlevel/readlevel/ops/internal/testbed"
	"github.com/readlevel/readlevel/schema"
)

type rule struct{ Alert, Expr string }

func alerts(t *testing.T) []rule {
	t.Helper()
	var file struct{ Groups []struct{ Rules []rule } }
	readYAML(t, "monitoring/alerts.yaml", &file)
	return file.Groups[0].Rules
}

func TestAlertsFireWhenTheyShould(t *testing.T) {
	output(t, command(t, "promtool", "test", "rules", "monitoring/alerts_test.yaml"))
}

func TestEachAlertHasATestAndARunbookEntry(t *testing.T) {
	for path, form := range map[string]string{"monitoring/alerts_test.yaml": `alertname="%s"`, "../docs/runbook.md": "\n## %s\n"} {
		content, err := os.ReadFile(path)
		check(t, err)
		for _, rule := range alerts(t) {
			if !strings.Contains(string(content), fmt.Sprintf(form, rule.Alert)) {
				t.Errorf("%s lacks %s", path, rule.Alert)
			}
		}
	}
}

func TestEveryQueryFindsDataFromALoadedWorker(t *testing.T) {
	address, err := testbed.FreeAddress()
	check(t, err)
	folder := t.TempDir()
	config := filepath.Join(folder, "prometheus.yaml")
	prometheus := command(t, "prometheus", "--config.file", config, "--storage.tsdb.path", folder, "--web.listen-address", address)

	worker, err := newTestbed(t).StartWorker(t.Context())
	check(t, err)
	defer load(t, worker.URL)()
	check(t, os.WriteFile(config, fmt.Appendf(nil, "scrape_configs: [{job_name: readlevel, scrape_interval: 1s, static_configs: [{targets: [%q]}]}]",
		strings.TrimPrefix(worker.HTTP, "http://")), 0o600))
	check(t, prometheus.Start())
	t.Cleanup(func() { _ = prometheus.Wait() }) // The end of the test's context kills it.

	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	readYAML(t, "monitoring/dashboard.json", &dashboard)
	var queries []string
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, strings.NewReplacer("$worker", ".*", "$__rate_interval", "1m").Replace(target.Expr))
		}
	}
	// An alert's own query is empty while all is well, so each of its selectors is
	// asked for. A sound worker has no failed batch, and none of the errors watched.
	selector := regexp.MustCompile(`\b(up|(readlevel|messaging|process)_\w+)\b(\{[^}]*\})?`)
	for _, rule := range alerts(t) {
		for _, query := range selector.FindAllString(regexp.MustCompile(`error_type="\w+"`).ReplaceAllString(rule.Expr, `error_type!=""`), -1) {
			if query != "readlevel_batch_failures_total" {
				queries = append(queries, query)
			}
		}
	}
	for _, query := range queries {
		check(t, testbed.Await(t.Context(), func() error { return findsData(address, query) }))
	}
	t.Logf("%d queries of %d panels and the alerts", len(queries), len(dashboard.Panels))
}

// findsData fails unless Prometheus answers a query with a number.
func findsData(address, query string) error {
	response, err := http.PostForm("http://"+address+"/api/v1/query", url.Values{"query": {query}})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var answer struct {
		Error string
		Data  struct{ Result []struct{ Value [2]any } }
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return err
	}
	for _, series := range answer.Data.Result {
		if series.Value[1] != "NaN" {
			return nil
		}
	}
	return fmt.Errorf("%s finds nothing %s", query, answer.Error)
}

// load sends good documents, bad ones and drafts until the function that it
// returns is called.
func load(t *testing.T, address string) (stop func()) {
	t.Helper()
	conn, err := nats.Connect(address)
	check(t, err)
	sender, err := client.New(conn, client.Options{Tenant: "acme"})
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var senders sync.WaitGroup
	for _, send := range []func(context.Context, *schema.Document) (*schema.Result, error){sender.Score, sender.Draft} {
		senders.Go(func() {
			for i, pace := 0, time.Tick(20*time.Millisecond); ctx.Err() == nil; i++ {
				<-pace
				doc := &schema.Document{ID: "a", Text: "نام الطفل. طلع القمر" + strings.Repeat(" فوق البيت", i%100)}
				if i%5 == 0 {
					doc.Model = "none"
				}
				if _, err := send(ctx, doc); err != nil && ctx.Err() == nil {
					t.Error(err)
				}
			}
		})
	}
	return func() {
		cancel()
		senders.Wait()
		sender.Close()
		conn.Close()
	}
}
