package app

import (
	"context"
	"errors"
	"log"
	"log/slog"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	headerTimeout   = 5 * time.Second
	readTimeout     = 20 * time.Second
	writeTimeout    = 30 * time.Second
	idleTimeout     = 2 * time.Minute
	shutdownTimeout = 10 * time.Second
	maxHeaderBytes  = 32 << 10
)

type listener struct{ net.Listener }

func (s *Server) listen(ctx context.Context, address string) (*listener, error) {
	l, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	s.onStop(func() { _ = l.Close() }) // already closed, unless the start failed
	return &listener{l}, nil
}

func (l *listener) url() string {
	address := l.Addr().(*net.TCPAddr)
	host := address.IP.String()
	if address.IP.IsUnspecified() {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(address.Port))
}

func (s *Server) serve(l *listener, handler http.Handler) {
	server := &http.Server{
		Handler: handler, ErrorLog: log.New(anonymousLog{s.logger}, "", 0), MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := server.Serve(l.Listener); !errors.Is(err, http.ErrServerClosed) {
			s.fail(err)
		}
	}()
	s.onStop(func() {
		ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			s.logger.Warn("requests were still running at shutdown, and were cut off")
			_ = server.Close()
		}
		<-done
	})
}

// anonymousLog takes net/http's own messages, which name the peer.
type anonymousLog struct{ logger *slog.Logger }

var peerAddress = regexp.MustCompile(`(\d+\.\d+\.\d+\.\d+|\[[^\]]+\]):\d+`)

func (l anonymousLog) Write(line []byte) (int, error) {
	l.logger.Error(strings.TrimSpace(peerAddress.ReplaceAllString(string(line), "[address]")))
	return len(line), nil
}
