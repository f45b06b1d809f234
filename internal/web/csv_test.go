package web

import (
	"encoding/csv"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACellIsNeverAFormulaAndReadsBackUnchanged(t *testing.T) {
	for text, written := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@a": "'@a", "\ta": "'\ta", "\ra": "'\ra",
		"'=1": "''=1", "''-1": "'''-1", "'tis": "'tis", "'": "'", "": "", "a=b": "a=b", `a,"b"`: `a,"b"`,
	} {
		answer := httptest.NewRecorder()
		table := NewCSV(answer, "table.csv")
		require.NoError(t, table.Row(text, "last"))
		require.NoError(t, table.Flush())
		row, err := csv.NewReader(answer.Body).Read()
		require.NoError(t, err)
		assert.Equal(t, []string{written, "last"}, row)
		assert.Equal(t, text, UnguardCell(row[0]))
	}
}
