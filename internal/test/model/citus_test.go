//go:build citus

package model

import (
	"testing"

	"linkdesk/internal/test/testapp"
	"linkdesk/internal/test/teststore"
)

// newDatabase has its links and clicks on two workers.
func newDatabase(t *testing.T) string {
	database := teststore.Citus(t).URL()
	s := testapp.Open(t, testapp.Database(database))
	s.Stop()
	s.Succeed("distribute")
	return database
}
