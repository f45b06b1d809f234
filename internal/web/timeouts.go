package web

import (
	"context"
	"net/http"
	"time"
)

const (
	requestTimeout = 15 * time.Second
	slowTimeout    = 30 * time.Minute
)

// allowTime bounds a request's work. For a slow route it also lifts the listener's own deadlines.
func allowTime(ctx context.Context, w http.ResponseWriter, slow bool) (context.Context, context.CancelFunc) {
	if !slow {
		return context.WithTimeout(ctx, requestTimeout)
	}
	// A writer that takes no deadline has none to lift.
	controller, deadline := http.NewResponseController(w), time.Now().Add(slowTimeout)
	_ = controller.SetReadDeadline(deadline)
	_ = controller.SetWriteDeadline(deadline.Add(requestTimeout))
	return context.WithDeadline(ctx, deadline)
}
