package projections

import (
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"linkdesk/domain"
)

// searchText is a link's search column. No pattern holds a line break, so none matches across two fields.
func searchText(l domain.Link) string {
	destination := string(l.Destination)
	text := spell(string(l.Code)) + "\n" + spell(l.Title) + "\n" + spell(destination)
	if readable, err := url.PathUnescape(destination); err == nil && readable != destination {
		text += "\n" + spell(readable)
	}
	return text
}

// searchPattern is the LIKE pattern for the search columns that contain a text.
func searchPattern(text string) string {
	return "%" + strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`).Replace(spell(text)) + "%"
}

// spell folds letter case, and writes each character outside printable ASCII as Z, its number in the digits A to X,
// and Y. Folded text has no capitals, so that matches only itself. Postgres is left with ASCII, which it indexes in
// every locale, and even one Chinese character has trigrams.
func spell(text string) string {
	const base = 'X' - 'A' + 1
	if !strings.ContainsFunc(text, needsSpelling) {
		return strings.ToLower(text)
	}
	// The trip through upper case joins the Turkish dotted and dotless i, which folding keeps apart.
	folded := cases.Fold().String(strings.ToLower(strings.ToUpper(norm.NFC.String(text))))
	spelled := make([]byte, 0, len(folded))
	for _, r := range folded {
		if !needsSpelling(r) {
			spelled = append(spelled, byte(r))
			continue
		}
		for spelled = append(spelled, 'Z'); r > 0; r /= base {
			spelled = append(spelled, byte('A'+r%base))
		}
		spelled = append(spelled, 'Y')
	}
	return string(spelled)
}

func needsSpelling(r rune) bool { return r < ' ' || r >= utf8.RuneSelf }
