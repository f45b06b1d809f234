// Package localstore runs a private Postgres and Redis as child processes, for `linkdesk dev` and for tests.
//
// Servers listen on loopback only, behind a random password that is kept in a private file and never put on a
// command line. Each has its own process group, so a terminal's Ctrl-C reaches only the parent, which can finish
// its writes first. A process is signalled only if its id and start time prove that this package started it.
package localstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// Stores is a running Postgres and Redis whose data lives under one locked directory.
type Stores struct {
	DatabaseURL string
	RedisURL    string

	postgres *Postgres
	redis    *Redis
	lock     *os.File
}

// Open locks dir, creating it if need be, and starts both servers on the data found there.
// The context bounds the start only: the servers run until Close.
func Open(ctx context.Context, dir string) (*Stores, error) {
	lock, err := lockDir(dir)
	if err != nil {
		return nil, err
	}
	redis, err := StartRedis(ctx, Options{Dir: filepath.Join(dir, "redis")})
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	postgres, err := StartPostgres(ctx, Options{Dir: filepath.Join(dir, "postgres")})
	if err != nil {
		return nil, errors.Join(err, redis.Stop(), lock.Close())
	}
	return &Stores{DatabaseURL: postgres.URL(), RedisURL: redis.URL(), postgres: postgres, redis: redis, lock: lock}, nil
}

// Close shuts both servers down, waits for them to exit and unlocks the directory. A repeat does nothing.
func (s *Stores) Close() error {
	err := errors.Join(s.redis.Stop(), s.postgres.Stop())
	if unlock := s.lock.Close(); !errors.Is(unlock, os.ErrClosed) {
		err = errors.Join(err, unlock)
	}
	return err
}

// lockDir takes a lock that the kernel releases however its holder ends.
func lockDir(dir string) (*os.File, error) {
	if err := makePrivateDir(dir); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, "lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, fmt.Errorf("lock the data directory: %w", err)
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		_ = file.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, fmt.Errorf("%s is in use by another `linkdesk dev`: stop it, or choose another --data", dir)
		}
		return nil, fmt.Errorf("lock %s: %w", dir, err)
	}
	return file, nil
}

func makePrivateDir(dir string) error {
	if dir == "" {
		return errors.New("no data directory was given")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("create the data directory: %w", err)
	}
	return nil
}
