package httpserver

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tellServer answers with the server that called it, the path and the body.
func tellServer(w http.ResponseWriter, r *http.Request) {
	server := "standard"
	if _, ok := w.(*exchange); ok {
		server = "fast"
	}
	body, _ := io.ReadAll(r.Body)
	fmt.Fprintf(w, "%s %s %s", server, r.URL.Path, body)
}

func startFast(t *testing.T, handler http.HandlerFunc) (_ Server, address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	server, served := fastButAPI(handler, slog.New(slog.DiscardHandler)), make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	t.Cleanup(func() {
		assert.NoError(t, server.Stop(context.Background()))
		assert.NoError(t, <-served)
	})
	return server, listener.Addr().String()
}

// dial returns a function that sends text, and returns the body of the next answer.
func dial(t *testing.T, address string) func(text string) string {
	conn, err := net.Dial("tcp", address)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	replies := bufio.NewReader(conn)
	return func(text string) string {
		if _, err := io.WriteString(conn, text); err != nil {
			return err.Error()
		}
		reply, err := http.ReadResponse(replies, nil)
		if err != nil {
			return err.Error()
		}
		defer reply.Body.Close()
		body, _ := io.ReadAll(reply.Body) // one that is cut short fails the comparison
		return strings.TrimSpace(string(body))
	}
}

func TestAConnectionPassesToNetHTTPAtItsFirstOtherRequestAndLosesNothing(t *testing.T) {
	_, address := startFast(t, tellServer)
	long := strings.Repeat("x", 3*plainBytes)
	for text, want := range map[string]string{
		request("GET /api"):                                                      "standard /api",
		request("GET /%61pi?x"):                                                  "standard /api",
		request("GET http://go.example/api"):                                     "standard /api",
		request("DELETE /a"):                                                     "standard /a",
		request("GET /a", "Cookie: "+long):                                       "standard /a",
		request("GET /a", "X: folded", " line"):                                  "standard /a",
		request("GET /a", "CONTENT-length: 2") + "hi":                            "standard /a hi",
		request("POST /a", fmt.Sprint("Content-Length: ", len(long))) + long:     "standard /a " + long,
		request("GET /a", "Transfer-Encoding: chunked") + "2\r\nhi\r\n0\r\n\r\n": "standard /a hi",
		"GET /a HTTP/1.1\nHost: go.example\n\n":                                  "standard /a",
	} {
		send := dial(t, address)
		assert.Equal(t, "fast /first", send(request("GET /first")))
		assert.Equal(t, "fast /second", send(request("GET /second?/api")))
		assert.Equal(t, want, send(text), "%.40q", text)
		assert.Equal(t, "standard /last", send(request("GET /last")), "%.40q", text)
	}
}

func TestNoPartOfARequestAndNoPairIsPlain(t *testing.T) {
	whole := request("GET /a%20b?c=%zz", "User-Agent: Content-Length")
	path, ok := plainPath([]byte(whole))
	assert.True(t, ok)
	assert.Equal(t, "/a b", path)
	for n := 1; n <= 2*len(whole); n++ {
		_, ok := plainPath([]byte((whole + whole)[:n]))
		assert.Equal(t, n == len(whole), ok, n)
	}
}

func TestABarePathIsAllThatParsingWouldFind(t *testing.T) {
	for c := range 256 {
		for _, target := range []string{"/" + string(byte(c)), "/s/a" + string([]byte{byte(c)}) + "41"} {
			if isBarePath([]byte(target)) {
				parsed, err := url.ParseRequestURI(target)
				require.NoError(t, err)
				assert.Equal(t, &url.URL{Path: target}, parsed)
			}
		}
	}
	assert.True(t, isBarePath([]byte("/s/Spring-sale_2")))
}

func TestAStopWaitsForTheRequestsOnBothServers(t *testing.T) {
	began, finish := make(chan struct{}), make(chan struct{})
	server, address := startFast(t, func(w http.ResponseWriter, r *http.Request) {
		began <- struct{}{}
		<-finish
		tellServer(w, r)
	})
	answers, stopped := make(chan string), make(chan error)
	for _, line := range []string{"GET /a", "GET /api"} {
		send := dial(t, address)
		go func() { answers <- send(request(line)) }()
		<-began
	}
	go func() { stopped <- server.Stop(context.Background()) }()
	for { // until the listener is closed
		conn, err := net.Dial("tcp", address)
		if err != nil {
			break
		}
		require.NoError(t, conn.Close())
	}
	close(finish)
	assert.ElementsMatch(t, []string{"fast /a", "standard /api"}, []string{<-answers, <-answers})
	assert.NoError(t, <-stopped)
}
