package migrations

import (
	"testing"

	"linkdesk/internal/teststore"
)

func TestMain(m *testing.M) { teststore.Main(m) }
