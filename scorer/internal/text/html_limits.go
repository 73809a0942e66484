package text

import (
	"bytes"

	"github.com/readlevel/readlevel/schema"
)

// maxHTMLAttributes bounds a tag's attributes, which the tokenizer holds at many times their size.
const maxHTMLAttributes = 1024

// checkAttributes refuses HTML that begins with a tag of too many attributes.
func checkAttributes(source []byte) error {
	name, _ := bytes.CutPrefix(source[min(len(source), 1):], []byte("/"))
	if len(name) == 0 || source[0] != '<' || name[0]|0x20 < 'a' || name[0]|0x20 > 'z' {
		return nil
	}
	count, inName, afterEquals := -1, false, false
	for at := 1; at < len(source) && source[at] != '>'; at++ {
		switch b := source[at]; {
		case b == ' ' || b == '\t' || b == '\n' || b == '\r' || b == '\f' || b == '/' && !afterEquals:
			inName = false
		case b == '=':
			inName, afterEquals = false, true
		case afterEquals:
			size := bytes.IndexAny(source[at:], spaces+">") - 1
			if b == '"' || b == '\'' {
				size = bytes.IndexByte(source[at+1:], b) + 1
			}
			if size < 0 {
				return nil
			}
			at, afterEquals = at+size, false
		case !inName:
			if inName, count = true, count+1; count > maxHTMLAttributes {
				return schema.Errorf(schema.TooLarge, "the HTML has a tag with more than %d attributes; close the tag, or write its < as &lt;", maxHTMLAttributes)
			}
		}
	}
	return nil
}
