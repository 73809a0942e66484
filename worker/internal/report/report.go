// Package report writes results for people and for programs: as a table, as JSON
// Lines, as CSV and as an HTML page. In each, a user's text stays text. Of this
// module it imports only schema.
package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
)

// Writer writes results as they come. It is not safe for concurrent use.
type Writer interface {
	// Write adds the result of the document that was read from name. Sentences
	// are shown with their text if the result includes it.
	Write(name string, unit schema.Offsets, result *schema.Result) error
	// Close ends the report. It leaves the destination open.
	Close() error
}

// NewJSON returns a writer of one result message a line.
func NewJSON(out io.Writer) Writer { return jsonWriter{out} }

type jsonWriter struct{ out io.Writer }

func (w jsonWriter) Write(_ string, _ schema.Offsets, result *schema.Result) error {
	line, err := schema.Encode(result)
	if err != nil {
		return err
	}
	_, err = w.out.Write(append(PrintableJSON(line), '\n'))
	return err
}

func (jsonWriter) Close() error { return nil }

// PrintableJSON escapes the characters that JSON allows in a string but that a terminal
// would obey, such as U+009B and the bidi controls. The value stays the same.
func PrintableJSON(data []byte) []byte {
	var escaped []byte
	for {
		i := bytes.IndexFunc(data, func(r rune) bool {
			return r >= 0x7f && r <= 0x9f || r >= 0x2028 && r <= 0x202e || r >= 0x2066 && r <= 0x2069
		})
		if i < 0 && escaped == nil {
			return data
		} else if i < 0 {
			return append(escaped, data...)
		}
		r, size := utf8.DecodeRune(data[i:])
		escaped, data = fmt.Appendf(append(escaped, data[:i]...), `\u%04x`, r), data[i+size:]
	}
}

// Printable returns text on one line, with nothing in it that a terminal would
// obey or that would reorder what follows it.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// heading returns what people call a document: its ID and its title.
func heading(name string, result *schema.Result) string {
	return strings.TrimSpace(cmp.Or(result.ID, name) + " " + title(result))
}

// title returns the "title" of a result's metadata, if it has one.
func title(result *schema.Result) string {
	var metadata struct{ Title string }
	_ = json.Unmarshal(result.Metadata, &metadata) // Other metadata has no title.
	return metadata.Title
}

// failure returns an error's message with the name of its input, once.
func failure(name string, err *schema.Error) string {
	if strings.HasPrefix(err.Message, name) {
		return err.Message
	}
	return name + ": " + err.Message
}

// verdict says how a text stands to its target.
func verdict(target *schema.Target) string {
	standing := "above"
	if target.Met {
		standing = "within"
	}
	standing += " target " + targetName(target)
	if target.SentencesAbove == 0 {
		return standing
	}
	ceiling := "it"
	if target.Grade != nil {
		ceiling = fmt.Sprintf("level %d", target.Level)
	}
	return fmt.Sprintf("%s; %s above %s, with %.0f%% of the words", standing, plural(target.SentencesAbove, "sentence"), ceiling, 100*target.ShareAbove)
}

// targetName returns a target as it was given: "9" or "grade 3".
func targetName(target *schema.Target) string {
	if target.Grade != nil {
		return fmt.Sprintf("grade %d", *target.Grade)
	}
	return fmt.Sprint(target.Level)
}

// grade returns a school grade with one decimal, or "" if the model gives none.
func grade(value *float64) string {
	if value == nil {
		return ""
	}
	return fmt.Sprintf("%.1f", *value)
}

// skippedReasons counts a result's skipped parts by reason: "credits (2), address".
func skippedReasons(result *schema.Result) string {
	var reasons []string
	counts := map[string]int{}
	for _, skipped := range result.Skipped {
		if counts[string(skipped.Reason)]++; counts[string(skipped.Reason)] == 1 {
			reasons = append(reasons, string(skipped.Reason))
		}
	}
	for i, reason := range reasons {
		if counts[reason] > 1 {
			reasons[i] = fmt.Sprintf("%s (%d)", reason, counts[reason])
		}
	}
	return strings.Join(reasons, ", ")
}

func warningCodes(result *schema.Result) string {
	var codes []string
	for _, warning := range result.Warnings {
		codes = append(codes, string(warning.Code))
	}
	return strings.Join(codes, ", ")
}

// excerpt returns the start of a skipped part, on one line.
func excerpt(text string) string {
	const longest = 200
	shown := fmt.Sprintf("%.*s", longest, text)
	if len(shown) < len(text) {
		shown += "…"
	}
	return strings.Join(strings.Fields(Printable(shown)), " ")
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// formula is a score under its name in messages. Value is empty where the result
// has none.
type formula struct{ Name, Value string }

func formulas(all *schema.Formulas) []formula {
	all = cmp.Or(all, &schema.Formulas{})
	named := func(name string, score *float64) formula {
		if score == nil {
			return formula{Name: name}
		}
		return formula{name, fmt.Sprintf("%.2f", *score)}
	}
	return []formula{
		named("osman", all.Osman), named("lix", all.LIX), named("ari", all.ARI), named("flesch", all.Flesch),
		named("flesch_kincaid", all.FleschKincaid), named("fog", all.Fog), named("al_heeti", all.AlHeeti),
		named("luong_nguyen_dinh", all.LuongNguyenDinh), named("nguyen_henkin", all.NguyenHenkin),
	}
}
