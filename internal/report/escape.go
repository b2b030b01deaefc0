package report

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// logCommands defuses what GitHub's and Azure's runners obey anywhere in a line of a log.
var logCommands = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)

// Line returns s as one line that neither a terminal nor a CI runner acts on. What cannot be shown
// is spelled as Go spells it in a string.
func Line(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if Unprintable(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.QuoteToASCII(s[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	line := logCommands.Replace(b.String())
	// A runner looks for :: after any leading space.
	if rest := strings.TrimLeftFunc(line, unicode.IsSpace); strings.HasPrefix(rest, "::") {
		return line[:len(line)-len(rest)] + `\` + rest
	}
	return line
}

// Lines is Line for a text of several lines, such as a stack.
func Lines(s string) []string {
	lines := strings.Split(strings.TrimRight(s, "\r\n"), "\n")
	for i, line := range lines {
		lines[i] = Line(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    "))
	}
	return lines
}

// Unprintable reports whether r could move the cursor, end a line or reorder it, or is barred from XML.
func Unprintable(r rune) bool {
	return r == 0xfffe || r == 0xffff || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}
