//go:build !citus

package model

import (
	"testing"

	"linkdesk/internal/test/teststore"
)

func newDatabase(t *testing.T) string { return teststore.Database(t) }
