package domain

import (
	"iter"
	"strconv"
	"strings"
)

// percentDecode decodes every valid escape and keeps the rest. With net/url, one bad escape would hide all the others.
func percentDecode(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	decoded := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if value, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c = byte(value)
				i += 2
			}
		}
		decoded = append(decoded, c)
	}
	return string(decoded)
}

// percentDecodeFully is what is left after any number of proxies have each decoded the text.
func percentDecodeFully(text string) string {
	for {
		decoded := percentDecode(text)
		if decoded == text {
			return text
		}
		text = decoded
	}
}

// caseless goes through upper case so that letters with two lower-case forms, such as σ and ς, come out the same.
func caseless(text string) string { return strings.ToLower(strings.ToUpper(text)) }

func splitAtAny(text, separators string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}
