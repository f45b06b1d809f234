// Package stores turns the URLs of Postgres and Redis into pools and clients. Opening one does no I/O, so a process
// starts while a store is down.
package stores

import (
	"context"
	"errors"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	connectTimeout = 3 * time.Second
	// pingTimeout drops a pooled connection whose server has gone silent, before a caller's time is spent on it.
	pingTimeout = time.Second
	// partingTimeout is how long a broken connection has to take its leave.
	partingTimeout = time.Second
)

// Postgres is a parsed database URL.
type Postgres struct{ config *pgxpool.Config }

// ParsePostgres reads a URL or a key=value connection string. Its error continues a sentence about the setting.
func ParsePostgres(text string) (Postgres, error) {
	config, err := pgxpool.ParseConfig(text)
	if err != nil {
		// pgx's message can quote the password of a URL that it could not parse.
		return Postgres{}, errors.New("must be a URL such as postgres://user:password@host:5432/linkdesk?sslmode=require, " +
			"with special characters in the password percent-encoded and any certificate files readable")
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	config.PingTimeout = pingTimeout
	config.MaxConnLifetimeJitter = config.MaxConnLifetime / 4
	// After a timeout pgx sends a cancel request and drains the old connection. It gives a hung server 15 seconds
	// for that, during which the pool can neither refill the place nor close.
	config.ConnConfig.DialFunc = boundHandshake(config.ConnConfig.DialFunc, config.ConnConfig.ConnectTimeout)
	config.BeforeClose = func(conn *pgx.Conn) {
		if socket := conn.PgConn().Conn(); conn.IsClosed() {
			time.AfterFunc(partingTimeout, func() { _ = socket.Close() })
		}
	}
	return Postgres{config}, nil
}

// boundHandshake closes a socket whose dial context outlasts the limit. pgx ends that context as soon as a session
// is established, so this only cuts off cancel requests.
func boundHandshake(dial pgconn.DialFunc, limit time.Duration) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		bounded, cancel := context.WithTimeout(ctx, limit)
		socket, err := dial(bounded, network, address)
		if err != nil {
			cancel()
			return nil, err
		}
		context.AfterFunc(bounded, func() {
			defer cancel()
			if errors.Is(bounded.Err(), context.DeadlineExceeded) {
				_ = socket.Close()
			}
		})
		return socket, nil
	}
}

// Use describes one pool. Each kind of work has its own, so that none can starve another.
type Use struct {
	Name       string // shown in pg_stat_activity
	Size, Warm int32  // the most connections, and how many are kept open
	// ByIndex is for work that only ever reads by key. It keeps a plan that was cached while a table was small from
	// scanning that table once it has grown.
	ByIndex bool
	// PlanOnce is for statements whose best plan is the same whatever their values. Postgres would otherwise plan
	// those that take an array each time, which costs more than running them.
	PlanOnce bool
}

// Conn is the configuration of a single connection.
func (p Postgres) Conn() *pgx.ConnConfig { return p.config.ConnConfig.Copy() }

// Pool opens a pool.
func (p Postgres) Pool(use Use) (*pgxpool.Pool, error) {
	config := p.config.Copy()
	config.MaxConns, config.MinConns = use.Size, use.Warm
	params := config.ConnConfig.RuntimeParams
	params["application_name"], params["jit"] = "linkdesk "+use.Name, "off"
	if use.ByIndex {
		params["enable_seqscan"] = "off"
	}
	if use.PlanOnce {
		params["plan_cache_mode"] = "force_generic_plan"
	}
	return pgxpool.NewWithConfig(context.Background(), config)
}

// IsPostgresDown tells a server that is unreachable, silent, starting or stopping from one that answers with a refusal.
func IsPostgresDown(err error) bool {
	if refusal, answered := errors.AsType[*pgconn.PgError](err); answered {
		return strings.HasPrefix(refusal.Code, "57")
	}
	return err != nil
}
