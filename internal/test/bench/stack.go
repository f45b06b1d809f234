package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"

	"linkdesk/domain"
	"linkdesk/internal/localstore"
	"linkdesk/projections"
)

// stack is a Postgres and a Redis that hold a data set, and the processes that a benchmark starts beside them.
type stack struct {
	*bench
	place    placement
	dir      string
	codes    []domain.Code
	postgres *localstore.Postgres
	redis    *localstore.Redis
	key      string // an admin's
	stops    []func() error
}

// with runs a benchmark on newly started stores that hold a number of links.
func (b *bench) with(ctx context.Context, links int, place placement, use func(*stack) error) error {
	dir := filepath.Join(b.dir, strconv.Itoa(links))
	if b.made[links] == nil {
		b.made[links] = codes(links)
	}
	seeded := filepath.Join(dir, "seeded")
	if _, err := os.Stat(seeded); err != nil {
		note("  making %d links", links)
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		maker := &stack{bench: b, place: b.cores.shared(), dir: dir, codes: b.made[links]}
		if err := maker.run(ctx, func(s *stack) error { return s.seed(ctx) }); err != nil {
			return err
		}
		if err := os.WriteFile(seeded, nil, 0o600); err != nil {
			return err
		}
	}
	return (&stack{bench: b, place: place, dir: dir, codes: b.made[links]}).run(ctx, func(s *stack) error {
		key, err := s.command(ctx, "token", "create", "--subject", "bench", "--roles", "admin")
		if s.key = strings.TrimSpace(key); err != nil {
			return err
		}
		return use(s)
	})
}

func (s *stack) run(ctx context.Context, use func(*stack) error) (err error) {
	defer func() {
		for _, stop := range slices.Backward(s.stops) {
			err = errors.Join(err, stop())
		}
	}()
	err = s.place.start(ctx, func() (err error) {
		// Everything else, fsync included, is as Postgres and Redis ship.
		s.postgres, err = localstore.StartPostgres(ctx, localstore.Options{
			Dir: filepath.Join(s.dir, "postgres"), Settings: []string{"shared_buffers=1GB", "max_wal_size=4GB"},
		})
		if err != nil {
			return err
		}
		s.stops = append(s.stops, s.postgres.Stop)
		if s.redis, err = localstore.StartRedis(ctx, localstore.Options{Dir: filepath.Join(s.dir, "redis")}); err == nil {
			s.stops = append(s.stops, s.redis.Kill)
		}
		return err
	})
	if err != nil {
		return err
	}
	return use(s)
}

func (s *stack) seed(ctx context.Context) error {
	if err := writeLog(ctx, s.postgres.URL(), s.codes); err != nil {
		return err
	}
	for _, name := range projections.Names() {
		began := time.Now()
		if _, err := s.command(ctx, "rebuild", string(name)); err != nil {
			return err
		}
		note("  built %s in %.0f s", name, time.Since(began).Seconds())
	}
	// Redis is saved only here, as that can take longer than a stop may. A projector adds later links at each start.
	if err := s.withRedis(func(client *redis.Client) error { return client.Save(ctx).Err() }); err != nil {
		return err
	}
	return s.execute(ctx, `VACUUM ANALYZE`)
}

func (s *stack) withRedis(use func(*redis.Client) error) error {
	options, err := redis.ParseURL(s.redis.URL())
	if err != nil {
		return err
	}
	options.ReadTimeout = timeout
	client := redis.NewClient(options)
	return errors.Join(use(client), client.Close())
}

// environment leaves out the caller's own settings, which could name other stores.
func (s *stack) environment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "LINKDESK_") })
	return append(inherited, "LINKDESK_DATABASE_URL="+s.postgres.URL(), "LINKDESK_REDIS_URL="+s.redis.URL())
}

func (s *stack) command(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, s.linkdesk, args...)
	cmd.Env = s.environment()
	return output(cmd)
}

func (s *stack) connected(ctx context.Context, use func(*pgx.Conn) error) error {
	conn, err := pgx.Connect(ctx, s.postgres.URL())
	if err != nil {
		return err
	}
	return errors.Join(use(conn), conn.Close(ctx))
}

func (s *stack) execute(ctx context.Context, statement string) error {
	return s.connected(ctx, func(conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, statement)
		return err
	})
}

func (s *stack) number(ctx context.Context, query string) (n int64, err error) {
	err = s.connected(ctx, func(conn *pgx.Conn) error { return conn.QueryRow(ctx, query).Scan(&n) })
	return n, err
}

// file writes a file beside the stores, and returns its path.
func (s *stack) file(name, content string) (string, error) {
	path := filepath.Join(s.dir, name)
	return path, os.WriteFile(path, []byte(content), 0o600)
}
