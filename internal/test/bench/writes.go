package main

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// creates compares whole commands, each of which waits for its projections, with bare inserts.
func (b *bench) creates(ctx context.Context, links int) error {
	return b.withServer(ctx, links, b.cores.pinned(), func(s *stack, linkdesk *server) error {
		err := s.execute(ctx, `
			DROP TABLE IF EXISTS bench_inserts;
			CREATE TABLE bench_inserts (id bigserial PRIMARY KEY, destination text NOT NULL)`)
		if err != nil {
			return err
		}
		c, err := compare(b.rounds, func() (float64, error) {
			result, err := s.wrk(ctx, linkdesk.address, newLinks(s.key), b.round)
			return result.rate(), err
		}, func() (float64, error) { return s.pgbench(ctx) })
		if err == nil {
			c.report(&b.report, fmt.Sprintf("creates over HTTP, %d clients, %d links", writers, links), "pgbench", 0.16, "")
		}
		return err
	})
}

func (s *stack) pgbench(ctx context.Context) (float64, error) {
	insert := fmt.Sprintf("INSERT INTO bench_inserts (destination) VALUES ('%s');\n", destination(1))
	script, err := s.file("insert.sql", insert)
	if err != nil {
		return 0, err
	}
	out, err := output(s.postgres.Client(ctx, "pgbench", "--no-vacuum", "--client", strconv.Itoa(writers),
		"--time", fmt.Sprintf("%.0f", s.round.Seconds()), "--file", script))
	if err != nil {
		return 0, err
	}
	return find(`tps = ([\d.]+)`, out)
}

// rebuilds times the whole command, indexes and switch included, beside a running server.
func (b *bench) rebuilds(ctx context.Context) error {
	return b.withServer(ctx, b.large, b.cores.shared(), func(s *stack, _ *server) error {
		events, err := s.number(ctx, `SELECT max(position) FROM events`)
		if err != nil {
			return err
		}
		for _, projection := range []struct {
			name, store string
			target      float64
		}{{"resolve", "Redis", 50_000}, {"links", "Postgres", 30_000}, {"tree", "the Merkle tree", 100_000}} {
			began := time.Now()
			if _, err := s.command(ctx, "rebuild", projection.name); err != nil {
				return err
			}
			took := time.Since(began).Seconds()
			rate := float64(events) / took
			b.report.add(fmt.Sprintf("rebuild of %d links into %s", b.large, projection.store),
				fmt.Sprintf("%.0f events/s", projection.target), rate >= projection.target, "%.0f events/s, %.1f s", rate, took)
		}
		return nil
	})
}

func (b *bench) sizes(ctx context.Context) error {
	return b.withServer(ctx, b.large, b.cores.shared(), func(s *stack, _ *server) error { return s.weigh(ctx) })
}

func (s *stack) weigh(ctx context.Context) error {
	log, err := s.number(ctx, `SELECT pg_total_relation_size('events')`)
	if err != nil {
		return err
	}
	table, err := s.number(ctx, `SELECT pg_total_relation_size('links')`)
	if err != nil {
		return err
	}
	var info string
	err = s.withRedis(func(client *redis.Client) (err error) {
		info, err = client.Info(ctx, "memory").Result()
		return err
	})
	if err != nil {
		return err
	}
	resolve, err := find(`used_memory:(\d+)`, info)
	if links := int64(len(s.codes)); err == nil {
		s.report.fact("bytes a link", "%d in Redis, %d in `events`, %d in `links`",
			int64(resolve)/links, log/links, table/links)
	}
	return err
}
