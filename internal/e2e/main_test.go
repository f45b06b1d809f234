// Package e2e tests Link Desk as its users meet it: over HTTP and from the command line, on real stores.
package e2e

import (
	"sync"
	"testing"

	"linkdesk/domain"
	"linkdesk/internal/testapp"
	"linkdesk/internal/teststore"
)

func TestMain(m *testing.M) { teststore.Main(m) }

// start begins a parallel test on a stack of its own.
func start(t *testing.T, options ...testapp.Option) *testapp.Stack {
	t.Helper()
	t.Parallel()
	return testapp.Start(t, options...)
}

// atOnce sends n requests together, and counts the replies by status.
func atOnce(n int, send func(i int) testapp.Reply) map[int]int {
	replies := make([]testapp.Reply, n)
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { replies[i] = send(i) })
	}
	group.Wait()
	statuses := map[int]int{}
	for _, reply := range replies {
		statuses[reply.Status]++
	}
	return statuses
}

func pathOf(code domain.Code) string { return "/v1/links/" + string(code) }

func disable(by *testapp.Client, code domain.Code) testapp.Reply {
	return by.Settle(func() testapp.Reply { return by.Disable(code) })
}
