package teststore

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

// SQLBlocks returns the blocks of SQL in a page of the manual that start with a word. There must be one.
func SQLBlocks(t *testing.T, page []byte, word string) (blocks []string) {
	t.Helper()
	for _, block := range regexp.MustCompile("(?s)```sql\n("+word+".*?)```").FindAllSubmatch(page, -1) {
		blocks = append(blocks, string(block[1]))
	}
	require.NotEmpty(t, blocks)
	return blocks
}
