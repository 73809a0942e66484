package main

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestOnRealProcesses(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds and runs six processes")
	}
	programs, err := build(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Run("every fault once breaks no promise", func(t *testing.T) {
		t.Parallel()
		p := plan{seed: 1, documents: 2400, faults: allFaults(), count: len(allFaults()), longest: time.Second, logf: t.Logf}
		v, err := p.run(t.Context(), programs)
		if t.Log(v); err != nil || !v.passed() || v.poisoned != 1 {
			t.Errorf("the run failed: %v", err)
		}
	})
	t.Run("an acknowledgement before the publish is caught", func(t *testing.T) {
		t.Parallel()
		fill := slices.DeleteFunc(allFaults(), func(f fault) bool { return !strings.HasPrefix(f.name, "fill the result") })
		p := plan{seed: 1, documents: 200, faults: fill, count: 1, longest: time.Millisecond, ackFirst: true, logf: t.Logf}
		if v, err := p.run(t.Context(), programs); err != nil || v.passed() || v.lost == 0 {
			t.Errorf("%v: %v", v, err)
		}
	})
}

func TestTheCheckerCountsEachKindOfBreach(t *testing.T) {
	accepted, expected := map[string]submission{"a": {seq: 7, tenant: "t", text: "text"}}, map[string]levels{"text": {Level: 3}}
	good := record{ID: "a", Seq: 7, subject: "readlevel.results.t", levels: levels{Level: 3}}
	altered := func(change func(*record)) []record {
		r := good
		change(&r)
		return []record{r}
	}
	for name, test := range map[string]struct {
		results, dead []record
		want          verdict
	}{
		"none":           {[]record{good}, nil, verdict{}},
		"lost":           {nil, nil, verdict{lost: 1}},
		"twice":          {[]record{good, good}, nil, verdict{answeredTwice: 1}},
		"another level":  {altered(func(r *record) { r.Level++ }), nil, verdict{wrong: 1}},
		"another seq":    {altered(func(r *record) { r.Seq++ }), nil, verdict{wrong: 1}},
		"another tenant": {altered(func(r *record) { r.subject += "2" }), nil, verdict{wrong: 1}},
		"another id":     {altered(func(r *record) { r.ID = "b" }), nil, verdict{lost: 1, unexpected: 1}},
		"dead":           {[]record{good}, []record{{ID: "a"}}, verdict{goodButDead: 1}},
	} {
		test.want.accepted = 1
		if got := check(accepted, expected, test.results, test.dead); got != test.want || got.passed() != (name == "none") {
			t.Errorf("%s: %v", name, got)
		}
	}
}
