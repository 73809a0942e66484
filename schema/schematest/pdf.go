package schematest

import (
	"bytes"
	"fmt"
	"strings"
)

// PDF is a file of US Letter pages. Its font F1 is Courier, whose letters are 0.6 em wide.
type PDF struct {
	// Pages are content streams.
	Pages []string
	// Objects are numbered from 4. Catalog, Fonts and XObjects are entries that may refer to them.
	Objects                  []string
	Catalog, Fonts, XObjects string
}

// PageObject returns the reference to a page of a PDF that has so many Objects.
func PageObject(objects, page int) string { return fmt.Sprint(4+objects+2*page, " 0 R") }

// Stream returns a stream object with more entries in its dictionary.
func Stream(entries, content string) string {
	return fmt.Sprintf("<</Length %d %s>>\nstream\n%s\nendstream", len(content), entries, content)
}

// Lines returns the content that draws lines of F1 one under the other, from a place in points.
func Lines(x, y, size float64, lines ...string) string {
	escape := strings.NewReplacer("(", `\(`, ")", `\)`)
	content := fmt.Sprintf("BT /F1 %g Tf %g TL %g %g Td ", size, 1.2*size, x, y)
	for _, line := range lines {
		content += "(" + escape.Replace(line) + ") Tj T* "
	}
	return content + "ET\n"
}

// Bytes returns the file.
func (p PDF) Bytes() []byte {
	var kids string
	for i := range p.Pages {
		kids += PageObject(len(p.Objects), i) + " "
	}
	objects := append([]string{
		"<</Type/Catalog/Pages 2 0 R " + p.Catalog + ">>",
		fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 612 792]/Resources<</Font<</F1 3 0 R %s>>/XObject<<%s>>>>>>", len(p.Pages), kids, p.Fonts, p.XObjects),
		"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
	}, p.Objects...)
	for _, content := range p.Pages {
		if !strings.HasPrefix(content, "<</Length") {
			content = Stream("", content)
		}
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/Contents %d 0 R>>", len(objects)+2), content)
	}
	file := bytes.NewBufferString("%PDF-1.7\n")
	index := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		index = fmt.Appendf(index, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file.Bytes(), "%strailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", index, len(objects)+1, file.Len())
}
