package domain

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGeneratedCodesAreSevenCharactersFromAllOfBase62(t *testing.T) {
	seen := map[rune]bool{}
	for range 1000 {
		code := string(NewCode())
		require.Regexp(t, `^[0-9A-Za-z]{7}$`, code)
		for _, character := range code {
			seen[character] = true
		}
	}
	assert.Len(t, seen, 62)
}

func TestAnAliasIsFourToThirtyTwoPlainCharactersAndNotReserved(t *testing.T) {
	for _, text := range []string{"Ab-9", strings.Repeat("a", 32), "healthy"} {
		code, err := ParseAlias(text)
		require.NoError(t, err)
		assert.Equal(t, Code(text), code)
	}
	for _, text := range []string{"abc", strings.Repeat("a", 33), "a_bc", "a.bc", "a@bc", "a[bc", "café", "HeaLTH"} {
		_, err := ParseAlias(text)
		requireRefusal(t, err, Rejected, "alias")
	}
}

func TestACodeOfAnyKindIsAPlainPathSegment(t *testing.T) {
	for text, want := range map[string]bool{
		"a": true, "a_b.c-d": true, strings.Repeat("a", 64): true, strings.Repeat("a", 65): false,
		"": false, "..": false, "a/b": false, "a\x00": false, "Robots.txt": false, "V1": false,
	} {
		_, ok := ParseCode(text)
		assert.Equal(t, want, ok, "%q", text)
	}
}
