package eventstore

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Channel is notified by each commit to the log.
const Channel = "linkdesk_events"

const (
	// listenerPatience is how long a listener trusts a silent connection, and how long it waits for an answer.
	listenerPatience = 2 * time.Second
	reconnectPause   = 200 * time.Millisecond
)

// Listener receives a Postgres channel's notifications, on a connection of its own.
type Listener struct {
	Channel string
	// Connected runs after each LISTEN, before any notification. Whatever was sent before it has been missed.
	// If it fails, the listener connects again.
	Connected func(ctx context.Context) error
	Notified  func(payload string)
}

// Run listens until ctx ends, and reconnects for as long as it takes.
func (l Listener) Run(ctx context.Context, config *pgx.ConnConfig) {
	for ctx.Err() == nil {
		// An outage is reported by the health probe; here it only means another try.
		_ = l.listen(ctx, config)
		select {
		case <-ctx.Done():
		case <-time.After(reconnectPause):
		}
	}
}

func (l Listener) listen(ctx context.Context, config *pgx.ConnConfig) error {
	var conn *pgx.Conn
	err := briefly(ctx, func(ctx context.Context) (err error) {
		conn, err = pgx.ConnectConfig(ctx, config)
		return err
	})
	if err != nil {
		return err
	}
	defer func() { _ = briefly(ctx, conn.Close) }()

	err = briefly(ctx, func(ctx context.Context) error {
		if _, err := conn.Exec(ctx, "LISTEN "+pgx.Identifier{l.Channel}.Sanitize()); err != nil {
			return err
		}
		return l.Connected(ctx)
	})
	for err == nil {
		err = briefly(ctx, func(ctx context.Context) error {
			notification, err := conn.WaitForNotification(ctx)
			if notification != nil {
				l.Notified(notification.Payload)
			}
			return err
		})
		if pgconn.Timeout(err) {
			err = briefly(ctx, conn.Ping)
		}
	}
	return err
}

func briefly(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, listenerPatience)
	defer cancel()
	return call(ctx)
}
