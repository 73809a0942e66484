package book

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

// A page that stands around a book's text holds a chapter too if it has so many words.
const tooLongForTitle, tooLongForImprint = 100, 400

// minFileWords is the least for a file that is a chapter with nothing else to say so.
const minFileWords = 300

var (
	linkElement = regexp.MustCompile(`(?is)<a\s[^<>]*href[^<>]*>(?:[^<]|</?[b-z][^<>]*>)*</a>`)
	// laterHeading matches a heading that follows a paragraph.
	laterHeading = regexp.MustCompile(`(?is)</p>.*<h[1-3]`)
	// imprintName matches the title or file name of a page that nothing else marks as an imprint.
	imprintName = regexp.MustCompile(`(?i)^[\d_ -]*((un)?copyright([_ -]?(page|notice))?|imprint|colophon|(trang )?bản quyền|حقوق (النشر|الطبع)( والنشر)?)[\d_ -]*$`)
)

// readEPUB writes the pages of the reading order.
func readEPUB(out *writer, a *archive) error {
	book, err := readPackage(a)
	if err != nil {
		return err
	}
	entries := map[string][]link{}
	for _, entry := range book.contents {
		entries[entry.page] = append(entries[entry.page], entry)
	}
	for _, listed := range book.spine {
		p, err := readPage(a, listed.name, entries[listed.name])
		if !listed.linear && ifPresent(err) == nil && p == nil {
			continue
		} else if err != nil {
			return err
		}
		p.roles = append(p.roles, book.roles[listed.name]...)
		if p.write(out, listed.linear); out.err != nil {
			break
		}
		// A page that is listed twice has its entries and roles once.
		delete(entries, listed.name)
		delete(book.roles, listed.name)
		if text.HasLetter(p.prose.Text) {
			continue
		}
		for _, link := range p.drawings {
			if drawing, err := readPage(a, partName(listed.name, link), nil); err == nil {
				drawing.roles = p.roles
				drawing.write(out, listed.linear)
			} else if ifPresent(err) != nil {
				return err
			}
		}
	}
	return nil
}

// page is an XHTML or SVG file of an EPUB.
type page struct {
	name   string
	source string
	prose  *text.Prose
	// entries are those of the table of contents that point into the page.
	entries []link
	structure
}

func readPage(a *archive, name string, entries []link) (*page, error) {
	source, err := a.read(name, schema.MaxTextBytes)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(source) {
		return nil, schema.Errorf(schema.UnreadableFile, "the book's page %.80q is locked by DRM or is not UTF-8; use a copy of the book without DRM", name)
	}
	p := &page{name: name, source: string(source), entries: entries}
	if p.prose, err = extractPage(p.source); err != nil {
		return nil, err
	}
	p.structure = findStructure(p.source, entries)
	return p, nil
}

// extractPage returns the prose of HTML that came packed. The way back to the source takes
// memory for each tag, entity and run of white space, and a few kilobytes can unpack to millions.
func extractPage(source string) (*text.Prose, error) {
	const most = 1_000_000
	count, spaces := 0, 0
	for i := range len(source) {
		if spaces++; source[i] > ' ' {
			spaces = 0
		}
		if source[i] == '<' || source[i] == '&' || spaces == 2 {
			count++
		}
	}
	if count > most {
		return nil, schema.Errorf(schema.TooLarge, "a page of the file has more than %d tags, entities and runs of white space; export the book with a file for each chapter", most)
	}
	return text.Extract(source, schema.FormatHTML)
}

// write adds the page's text, and the places in it where chapters may start.
func (p *page) write(out *writer, linear bool) {
	start, prose := out.next(), p.prose.Text
	for _, entry := range p.entries {
		if offset, found := p.anchors[entry.fragment]; found {
			out.contents = append(out.contents, newMark(entry.title, start+p.lineAt(offset), entry.depth))
		}
	}
	skip := p.skipReason()
	if !linear {
		skip = cmp.Or(skip, schema.SkippedNote)
	}
	if skip != "" {
		out.add(prose, skip)
		return
	}
	for _, heading := range p.headings {
		if from, to := p.lineAt(heading.start), p.prose.At(heading.end); from < to {
			out.headings = append(out.headings, newMark(prose[from:to], start+from, heading.depth))
		}
	}
	if countWords(prose, minFileWords) == minFileWords {
		out.files = append(out.files, mark{start: start})
	}
	if slices.Contains(p.roles, "toc") {
		out.addWith(prose, p.withLinkedEntries())
	} else {
		out.addWith(prose, p.prose.Skipped)
	}
	out.addOmitted(p.source, p.prose.Omitted)
}

// lineAt returns where the line of prose starts that is at or follows an offset of the source.
func (p *page) lineAt(offset int) int {
	at, prose := p.prose.At(offset), p.prose.Text
	if at == len(prose) || prose[at] == '\n' {
		return at + min(len(prose), 1)
	}
	const longestLine = 4 << 10 // The search must not take as long as the page for each anchor.
	from := max(at-longestLine, 0)
	if end := strings.LastIndexByte(prose[from:at], '\n'); end >= 0 || from == 0 {
		return from + end + 1
	}
	return at
}

// skipReason returns why all of the page is not the book's prose, or "". A page that is
// called a title page, an imprint or the contents may still go on into a chapter.
func (p *page) skipReason() schema.SkipReason {
	is := func(roles ...string) bool {
		return slices.ContainsFunc(p.roles, func(role string) bool { return slices.Contains(roles, role) })
	}
	named := imprintName.MatchString(strings.TrimSuffix(path.Base(p.name), path.Ext(p.name))) ||
		len(p.entries) == 1 && imprintName.MatchString(p.entries[0].title)
	switch {
	case (named || is("copyright-page", "imprint", "colophon", "imprimatur")) && p.isShorterThan(tooLongForImprint) && !laterHeading.MatchString(p.source):
		return schema.SkippedImprint
	case is("title-page", "titlepage", "halftitlepage", "cover") && isTitles(p.prose.Text):
		return schema.SkippedCredits
	case is("toc", "loi", "lot") && isTitles(p.without(p.withLinkedEntries())):
		return schema.SkippedIndex
	}
	return ""
}

func (p *page) isShorterThan(words int) bool { return countWords(p.prose.Text, words) < words }

// isTitles reports whether prose is a few lines, none of which ends as a sentence does.
func isTitles(prose string) bool {
	return countWords(prose, tooLongForTitle) < tooLongForTitle && !stoppedLine.MatchString(prose)
}

// without returns the page's prose less some spans.
func (p *page) without(skips []text.Skip) string {
	var kept strings.Builder
	for span := range text.Between(skips, len(p.prose.Text)) {
		kept.WriteString(span.Of(p.prose.Text))
	}
	return kept.String()
}

// withLinkedEntries returns the page's skips, and one for each line that is a single link.
func (p *page) withLinkedEntries() []text.Skip {
	skips, links := slices.Clone(p.prose.Skipped), linkElement.FindAllStringIndex(p.source, maxIndexElements)
	for kept := range text.Between(p.prose.Skipped, len(p.prose.Text)) {
		at := kept.Start
		for line := range strings.Lines(kept.Of(p.prose.Text)) {
			span := text.Span{Start: at, End: at + len(strings.TrimSuffix(line, "\n"))}
			start, end := p.prose.Source(span.Start, span.End)
			for len(links) > 0 && links[0][1] < end {
				links = links[1:]
			}
			if at += len(line); len(links) > 0 && start >= links[0][0] && span.Start < span.End {
				skips = append(skips, text.Skip{Span: span, Reason: schema.SkippedIndex})
			}
		}
	}
	slices.SortFunc(skips, func(a, b text.Skip) int { return cmp.Compare(a.Start, b.Start) })
	return skips
}
