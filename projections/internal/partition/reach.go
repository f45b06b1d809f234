package partition

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"linkdesk/projections/internal/checkpoint"
)

// These keep a node that hangs from holding up the partitions of the others.
const (
	// nodeTimeout is how long nodes get for a statement about checkpoints.
	nodeTimeout = 2 * time.Second
	// suspectTimeout is how long a partition gets once some node has failed.
	suspectTimeout = 500 * time.Millisecond
)

// silence remembers the partitions that did not answer, so that a projector does not wait for each of them every time.
type silence struct {
	mu         sync.Mutex
	partitions Set // the next to ask again is first
	cause      error
	askAgainAt time.Time
}

func (s *silence) add(id ID, cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.partitions = append(slices.DeleteFunc(s.partitions, func(other ID) bool { return other == id }), id)
	s.cause, s.askAgainAt = cause, time.Now().Add(checkpoint.StampInterval)
}

// askAgain asks the silent partitions in turn until one still fails, unless one has just done so.
func (s *silence) askAgain(ask func(ID) error) {
	s.mu.Lock()
	var due Set
	if now := time.Now(); now.After(s.askAgainAt) {
		due, s.askAgainAt = slices.Clone(s.partitions), now.Add(checkpoint.StampInterval)
	}
	s.mu.Unlock()
	for _, id := range due {
		if ask(id) != nil {
			return
		}
		s.mu.Lock()
		s.partitions = slices.DeleteFunc(s.partitions, func(other ID) bool { return other == id })
		s.mu.Unlock()
	}
}

// now returns the silent partitions in order, and an error that names them.
func (s *silence) now() (Set, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.partitions) == 0 {
		return nil, nil
	}
	silent := slices.Sorted(slices.Values(s.partitions))
	return silent, fmt.Errorf("partitions %v: %w", silent, s.cause)
}

// Read returns the standing of the partitions that answer, and an error if that is not all of them.
func (c Checkpoints) Read(ctx context.Context) (Standing, error) {
	s, err := readWhole(ctx, c.pool, c.name)
	switch {
	case err != nil || !s.Split:
		return s, err
	case s.apart:
		err = c.readApart(ctx, s)
	default:
		err = s.readPartitions(ctx, c.pool, c.name, "true")
	}
	if err == nil && len(s.Partitions) != Count {
		err = errIncomplete(c.name)
	}
	return s, err
}

// readApart asks each partition by itself if need be, since one node that is down fails a query on all.
func (c Checkpoints) readApart(ctx context.Context, s Standing) error {
	var mu sync.Mutex
	read := func(where string, timeout time.Duration) error {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		found := Standing{Partitions: map[ID]Checkpoint{}}
		err := found.readPartitions(ctx, c.pool, c.name, where)
		mu.Lock()
		defer mu.Unlock()
		maps.Copy(s.Partitions, found.Partitions)
		return err
	}
	ask := func(id ID) error {
		err := read(fmt.Sprint("partition = ", id), suspectTimeout)
		if errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("their node does not answer within %s", suspectTimeout)
		}
		if err != nil && ctx.Err() == nil {
			c.silent.add(id, err)
		}
		return err
	}

	c.silent.askAgain(ask)
	silent, unread := c.silent.now()
	if unread == nil && read("true", nodeTimeout) == nil {
		return nil
	}
	rest := slices.DeleteFunc(All(), silent.Has)
	failure := c.sideBySide(rest.Deal(Count), func(one Set) error { return ask(one[0]) })
	if _, err := c.silent.now(); err != nil {
		return err
	}
	return cmp.Or(unread, failure)
}
