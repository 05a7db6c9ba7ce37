package serve_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"upfront.dev/upfront/test/e2e"
)

const (
	rounds = 9
	// unique is replaced in every request, so that names and UIDs never repeat.
	unique = "u0000000"
)

var serial atomic.Int64

// contender makes one request, and fails unless the answer is the expected one.
type contender func(context.Context) error

func post(url string, body []byte, want string) contender {
	return postExpecting(url, body, func(answer []byte) bool { return bytes.Contains(answer, []byte(want)) })
}

func postCounting(url string, body []byte, mark string, count int) contender {
	return postExpecting(url, body, func(answer []byte) bool { return bytes.Count(answer, []byte(mark)) == count })
}

func postExpecting(url string, body []byte, expected func(answer []byte) bool) contender {
	// The servers are the benchmark's own, on loopback.
	transport := &http.Transport{MaxIdleConnsPerHost: 64, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	return func(ctx context.Context) error {
		numbered := bytes.ReplaceAll(body, []byte(unique), fmt.Appendf(nil, "u%07d", serial.Add(1)))
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(numbered))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/json")
		response, err := transport.RoundTrip(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		if err == nil && !expected(answer) {
			err = fmt.Errorf("%s answered %s", url, answer)
		}
		return err
	}
}

// figures are requests a second, and latencies in milliseconds.
type figures struct{ throughput, p50, p99 float64 }

// race loads the contenders in turn, round after round, and returns each one's medians. The first round only warms up.
func race(s *e2e.Scope, clients int, duration time.Duration, contenders ...contender) []figures {
	results := make([][3][]float64, len(contenders))
	for round := range rounds + 1 {
		for i, c := range contenders {
			f := load(s, clients, duration, c)
			if round > 0 {
				for j, value := range []float64{f.throughput, f.p50, f.p99} {
					results[i][j] = append(results[i][j], value)
				}
			}
		}
	}
	medians := make([]figures, len(contenders))
	for i, r := range results {
		medians[i] = figures{median(r[0]), median(r[1]), median(r[2])}
	}
	return medians
}

func load(s *e2e.Scope, clients int, duration time.Duration, request contender) figures {
	latencies, start := make([][]float64, clients), time.Now()
	var group errgroup.Group
	for i := range clients {
		group.Go(func() error {
			for sent := start; sent.Sub(start) < duration; sent = time.Now() {
				if err := request(s.T.Context()); err != nil {
					return err
				}
				latencies[i] = append(latencies[i], time.Since(sent).Seconds()*1000)
			}
			return nil
		})
	}
	s.Expect(group.Wait()).To(Succeed())
	all := slices.Concat(latencies...)
	return figures{float64(len(all)) / time.Since(start).Seconds(), median(all), quantile(all, 0.99)}
}
