package eventstore

import (
	"bytes"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEverySchemaHasAGoldenFileThatSurvivesDecodingAndEncoding(t *testing.T) {
	files, err := os.ReadDir("testdata/events")
	require.NoError(t, err)
	assert.Len(t, schemas, len(files), "a released schema is never removed")
	for _, s := range schemas {
		golden, err := os.ReadFile(fmt.Sprintf("testdata/events/%s.v%d.json", s.name, s.version))
		require.NoError(t, err)
		event, err := s.read(golden)
		require.NoError(t, err)
		record, err := encode(event)
		require.NoError(t, err)
		assert.Equal(t, s.name, record.Type)
		assert.Equal(t, string(bytes.TrimSpace(golden)), string(record.Data))
	}
}

func fixedRecord() Record {
	return Record{
		Position: 42, ID: uuid.MustParse("00000000-0000-4000-8000-000000000007"), Stream: "host/partner.example",
		Version: 3, Type: "HostRevoked", SchemaVersion: 1, OccurredAt: time.Date(2030, 6, 15, 12, 0, 0, 120000, time.UTC),
		Actor: "reviewer", RequestID: new("request"), IdempotencyKey: new("key"), Fingerprint: &Hash{2},
		HashVersion: 1, Salt: Salt([]byte("0123456789abcdef")), Data: []byte(`{"host":"partner.example"}`),
	}
}

// The expected hash comes from printf and sha256sum, following the layout that chainHash describes.
func TestTheChainHashKeepsItsReleasedLayout(t *testing.T) {
	const want = "88eab92e8455f2680c3d2fe147e090cf7ab58fd66b214a6b967dfa87e32fff81"
	assert.Equal(t, want, fixedRecord().chainHash(Hash{1}).String())
}

func TestAnUnreadableRecordIsNamedByPositionWithoutItsPayload(t *testing.T) {
	for cause, spoil := range map[string]func(*Record){
		"does not know":   func(r *Record) { r.SchemaVersion = 99 },
		"does not belong": func(r *Record) { r.Data = []byte(`{"host":"private.example"}`) },
		"does not fit":    func(r *Record) { r.Type, r.Data = "KeyIssued", []byte(`{"expiresAt":"private"}`) },
	} {
		record := fixedRecord()
		spoil(&record)
		_, err := record.Fact()
		var unreadable *DecodeError
		require.ErrorAs(t, err, &unreadable)
		assert.EqualValues(t, 42, unreadable.Position)
		assert.ErrorContains(t, err, cause)
		assert.NotContains(t, err.Error(), "private")
	}
}
