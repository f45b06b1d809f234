package linkfile

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// textSource reads a file that is JSON or a table with separators.
func (r *reading) textSource(file io.ReaderAt, size int64, head []byte) (source, error) {
	charset, bom := charsetOf(head)
	if charset != encoding.Nop && size%2 != 0 {
		return nil, unreadable("The file is UTF-16 that ends within a character, or is not text. Export it again.")
	}
	open := func() io.Reader {
		return transform.NewReader(io.NewSectionReader(file, bom, size-bom), charset.NewDecoder())
	}
	start, err := io.ReadAll(io.LimitReader(open(), headBytes))
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(start, 0) >= 0 {
		return nil, otherFormat("not text in UTF-8, UTF-16 or Windows-1252")
	}
	switch squeezed := bytes.Join(bytes.Fields(start), nil); string(squeezed[:min(2, len(squeezed))]) {
	case `{"`, `{}`, `[{`, `[]`:
		return r.jsonSource(open), nil
	}
	if first, rest, _ := bytes.Cut(start, []byte("\n")); bytes.HasPrefix(bytes.TrimSpace(rest), []byte("{")) {
		return nil, unreadable("Line 1, %s, is not JSON like the rest of the file. Remove it.", quote(string(first)))
	}
	return r.delimitedSource(open)
}

// charsetOf tells UTF-16 by its byte order mark or, without one, by the zero bytes of its Latin letters. Anything
// else stays bytes until asUTF8 sees it cell by cell.
func charsetOf(head []byte) (charset encoding.Encoding, bom int64) {
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case bytes.HasPrefix(head, []byte("\xef\xbb\xbf")):
		return encoding.Nop, 3
	case bytes.HasPrefix(head, []byte("\xfe\xff")), zeros[0] > len(head)/4:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM), 0
	case bytes.HasPrefix(head, []byte("\xff\xfe")), zeros[1] > len(head)/4:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), 0
	}
	return encoding.Nop, 0
}

// asUTF8 reads text that is not UTF-8 as Windows-1252. Deciding by cell keeps a file of mixed origin right.
func (r *reading) asUTF8(line int, text string) string {
	if utf8.ValidString(text) {
		r.sawUTF8 = r.sawUTF8 || utf8.RuneCountInString(text) < len(text)
		return text
	}
	if r.sawUTF8 {
		r.warn("The file mixes encodings: line %d is not UTF-8 and was read as Windows-1252. Check its accents.", line)
	}
	var decoded strings.Builder
	for i := range len(text) {
		decoded.WriteRune(charmap.Windows1252.DecodeByte(text[i]))
	}
	return decoded.String()
}
