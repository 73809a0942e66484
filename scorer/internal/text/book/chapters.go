package book

import (
	"cmp"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/readlevel/readlevel/scorer/internal/text"
)

const (
	// maxTitleLength is the most characters that a chapter's title keeps.
	maxTitleLength = 120
	// maxChapters bounds the parts of a result, which stay in its message.
	maxChapters = 2000
	// minChapterWords is the least for a chapter in which no line ends as a sentence does.
	// Less is a title page or a part's heading.
	minChapterWords = 12
	// maxPageWords is the most on a page of a picture book, or before the first chapter
	// without being a part of its own.
	maxPageWords = 100
	// maxOutlineDepth bounds the search for chapters within parts.
	maxOutlineDepth = 6
)

var (
	stoppedLine = regexp.MustCompile(`(?m)[.!?؟…]["'”’»)\p{Cf} ]*$`)
	pageTitle   = regexp.MustCompile(`(?i)^(pages?|p\.|spread|slide|trang|(ال)?صفحة)[\s_-]*\p{Nd}`)
	// numberedTitle matches "7" and "Section 7", which tools give to pages too.
	numberedTitle = regexp.MustCompile(`^\p{L}*[\s_-]*\p{Nd}+$`)
	partTitle     = regexp.MustCompile(`(?i)^(part|book|volume|unit|phần|quyển|tập|الجزء|الباب|القسم|الكتاب|الوحدة)\s`)
)

// mark is a place where a chapter may start. Depth is 0 at the top of an outline.
type mark struct {
	title        string
	start, depth int
}

func newMark(title string, start, depth int) mark {
	title = strings.Join(strings.Fields(strings.ToValidUTF8(title[:min(len(title), 8*maxTitleLength)], "")), " ")
	if utf8.RuneCountInString(title) > maxTitleLength {
		title = string([]rune(title)[:maxTitleLength-1]) + "…"
	}
	return mark{title, start, depth}
}

// divide returns the chapters that marks give, or nil if they give fewer than two.
func (b *Book) divide(marks []mark) []Chapter {
	for i := range marks {
		marks[i].start = min(marks[i].start, len(b.Text))
	}
	slices.SortStableFunc(marks, func(a, b mark) int { return cmp.Compare(a.start, b.start) })
	// A heading that every page repeats starts only one chapter.
	marks = slices.CompactFunc(b.chapterMarks(marks, len(b.Text), 0), func(a, b mark) bool { return a.title == b.title && a.title != "" })
	if len(marks) == 0 {
		return nil
	}
	var chapters []Chapter
	// What is too short to be a chapter joins the next, which then begins at from.
	from := 0
	if b.words(0, marks[0].start, maxPageWords) >= maxPageWords {
		chapters, from = append(chapters, Chapter{}), marks[0].start
	}
	for i, m := range marks {
		end := len(b.Text)
		if i+1 < len(marks) {
			end = marks[i+1].start
		}
		if b.isChapter(m, end) {
			chapters, from = append(chapters, Chapter{m.title, from}), end
		}
	}
	if len(chapters) < 2 || len(chapters) > maxChapters {
		return nil
	}
	return chapters
}

// chapterMarks returns the top entries of an outline that ends at a byte. An entry that
// is a part of the book, or nearly all of it, is followed by its own top entries.
func (b *Book) chapterMarks(marks []mark, end, depth int) (top []mark) {
	for i := 0; i < len(marks); {
		entry, next, entryEnd := marks[i], i+1, end
		for next < len(marks) && marks[next].depth > entry.depth {
			next++
		}
		if next < len(marks) {
			entryEnd = marks[next].start
		}
		top = append(top, entry)
		if depth < maxOutlineDepth && (partTitle.MatchString(entry.title) || entryEnd-entry.start > len(b.Text)/5*4) {
			top = append(top, b.chapterMarks(marks[i+1:next], entryEnd, depth+1)...)
		}
		i = next
	}
	return top
}

// isChapter reports whether the text from a mark to end is more than a heading or a page.
func (b *Book) isChapter(m mark, end int) bool {
	first, rest, _ := strings.Cut(b.Text[m.start:end], "\n")
	printed := strings.EqualFold(newMark(first, 0, 0).title, m.title)
	switch words := b.words(m.start, end, maxPageWords); {
	case words == 0, pageTitle.MatchString(m.title), printed && !text.HasLetter(rest):
		return false
	case words < maxPageWords && !printed && numberedTitle.MatchString(m.title):
		return false
	default:
		return words >= minChapterWords || stoppedLine.MatchString(b.Text[m.start:end])
	}
}

// words counts the words of prose in a span, up to most.
func (b *Book) words(start, end, most int) (count int) {
	skips := b.Skipped[sort.Search(len(b.Skipped), func(i int) bool { return b.Skipped[i].End > start }):]
	for ; start < end && count < most; skips = skips[1:] {
		if len(skips) == 0 {
			return count + countWords(b.Text[start:end], most-count)
		}
		count += countWords(b.Text[start:max(start, min(skips[0].Start, end))], most-count)
		start = skips[0].End
	}
	return count
}

// countWords counts the words of prose, up to most.
func countWords(prose string, most int) (count int) {
	for word := range strings.FieldsSeq(prose) {
		if count == most {
			break
		}
		if text.HasLetter(word) {
			count++
		}
	}
	return count
}
