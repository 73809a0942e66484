package consumers

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestTenantsTakeTurnsAtTheLimiter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, order := newLimiter(10), make(chan string, 10)
		for _, tenant := range strings.Fields("a a a a b b c") {
			go func() {
				p, _ := l.acquire(t.Context(), tenant, 99)
				order <- tenant
				time.Sleep(time.Second)
				p.release()
			}()
			synctest.Wait()
		}
		got := ""
		for range 7 {
			got += <-order
		}
		time.Sleep(time.Minute) // For the last release.
		if got != "aabcaba" {
			t.Errorf("the order was %s", got)
		}
	})
}

func TestTheLimiterKeepsItsBoundAndStarvesNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const capacity = 100
		l, random := newLimiter(capacity), rand.New(rand.NewPCG(1, 2))
		var held atomic.Int64
		var requests sync.WaitGroup
		for range 2000 {
			tenant, weight, timeout := fmt.Sprint(random.IntN(5)), 1+random.Int64N(capacity), time.Duration(random.IntN(3000))*time.Second
			requests.Go(func() {
				ctx, cancel := context.WithTimeout(t.Context(), timeout)
				defer cancel()
				p, err := l.acquire(ctx, tenant, weight)
				if err != nil {
					return
				}
				if held.Add(weight) > capacity {
					t.Error("more than the capacity is held")
				}
				kept := weight/2 + 1
				held.Add(kept - weight)
				p.shrink(kept)
				time.Sleep(time.Second)
				held.Add(-kept)
				p.release()
			})
		}
		requests.Wait()
		if l.used != 0 || len(l.tenants) != 0 {
			t.Errorf("%d is still used, by %d tenants", l.used, len(l.tenants))
		}
	})
}
