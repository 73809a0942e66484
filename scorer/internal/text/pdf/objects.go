package pdf

import (
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	actualTextKey = "ActualText"
	maxFormDepth  = 16
)

// textObject is a run of glyphs that a page draws at once.
type textObject struct {
	box
	x, baseline, size float64
	// actualText is what the file says that the glyphs stand for, if it does.
	actualText string
}

// objectList lists a page's text objects in the order in which they are drawn.
type objectList struct {
	*textPage
	objects []textObject
	seen    int
	// hidden is set once an object has been taken out of PDFium's list of characters.
	hidden bool
}

// textObjects lists the page's text objects, and leaves in chars only the characters of
// those that have no actual text. PDFium would put a letter with a vowel mark where the
// mark is, and repeat it.
func (t *textPage) textObjects() []textObject {
	s, list := t.session, &objectList{textPage: t}
	count := call(s, s.FPDFPage_CountObjects, requests.FPDFPage_CountObjects{Page: t.page}).Count
	for i := 0; i < count && s.err == nil; i++ {
		list.add(call(s, s.FPDFPage_GetObject, requests.FPDFPage_GetObject{Page: t.page, Index: i}).PageObject, t.turn, 0)
	}
	if list.hidden {
		t.close()
		t.load()
	}
	return list.objects
}

func (l *objectList) add(object references.FPDF_PAGEOBJECT, toPage matrix, depth int) {
	s := l.session
	if l.seen++; l.seen > maxPageItems {
		s.fail(tooFullPage())
	}
	kind := call(s, s.FPDFPageObj_GetType, requests.FPDFPageObj_GetType{PageObject: object}).Type
	if kind != enums.FPDF_PAGEOBJ_TEXT && (kind != enums.FPDF_PAGEOBJ_FORM || depth == maxFormDepth) {
		return
	}
	placed := newMatrix(call(s, s.FPDFPageObj_GetMatrix, requests.FPDFPageObj_GetMatrix{PageObject: object}).Matrix).then(toPage)
	if kind == enums.FPDF_PAGEOBJ_FORM {
		count := call(s, s.FPDFFormObj_CountObjects, requests.FPDFFormObj_CountObjects{PageObject: object}).Count
		for i := 0; i < count && s.err == nil; i++ {
			l.add(call(s, s.FPDFFormObj_GetObject, requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(i)}).PageObject, placed, depth+1)
		}
		return
	}
	ink := call(s, s.FPDFPageObj_GetBounds, requests.FPDFPageObj_GetBounds{PageObject: object})
	o := textObject{
		box: toPage.box(box{float64(ink.Left), float64(ink.Right), float64(ink.Bottom), float64(ink.Top)}), x: placed.e, baseline: placed.f,
		size: placed.fontSize(float64(call(s, s.FPDFTextObj_GetFontSize, requests.FPDFTextObj_GetFontSize{PageObject: object}).FontSize)),
	}
	var continues bool
	if o.actualText, continues = l.takeActualText(object); o.actualText != "" || continues {
		call(s, s.FPDFPageObj_SetIsActive, requests.FPDFPageObj_SetIsActive{PageObject: object})
		l.hidden = true
	}
	if last := len(l.objects) - 1; continues && last >= 0 {
		l.objects[last].merge(o)
	} else {
		l.objects = append(l.objects, o)
	}
}

// merge takes in more glyphs of the same actual text. Marks are drawn before their letter.
func (o *textObject) merge(next textObject) {
	next.actualText = o.actualText
	if countLetters(o.actualText) > 1 {
		next.left, next.right, next.x = min(o.left, next.left), max(o.right, next.right), min(o.x, next.x)
	}
	*o = next
}

// takeActualText returns an object's actual text, or reports that it shares that with the
// object before. Nothing else tells that from a doubled letter, so it overwrites the text
// with a number, which the objects that share it then find.
func (l *objectList) takeActualText(object references.FPDF_PAGEOBJECT) (text string, continues bool) {
	s := l.session
	marks := call(s, s.FPDFPageObj_CountMarks, requests.FPDFPageObj_CountMarks{PageObject: object}).Count
	if marks <= 0 {
		return "", false
	}
	mark := call(s, s.FPDFPageObj_GetMark, requests.FPDFPageObj_GetMark{PageObject: object, Index: uint64(marks - 1)}).Mark
	kind := call(s, s.FPDFPageObjMark_GetParamValueType, requests.FPDFPageObjMark_GetParamValueType{PageObjectMark: mark, Key: actualTextKey}).ValueType
	if kind != enums.FPDF_OBJECT_TYPE_STRING {
		return "", kind == enums.FPDF_OBJECT_TYPE_NUMBER
	}
	value := call(s, s.FPDFPageObjMark_GetParamBlobValue, requests.FPDFPageObjMark_GetParamBlobValue{PageObjectMark: mark, Key: actualTextKey}).Value
	if l.seen += len(value) / 4; len(value) < 2 {
		return "", false
	}
	call(s, s.FPDFPageObjMark_SetIntParam, requests.FPDFPageObjMark_SetIntParam{Document: s.document, PageObject: object, PageObjectMark: mark, Key: actualTextKey})
	// A PDF's string has a byte-order mark, or else an encoding whose letters are Latin-1's.
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(charmap.ISO8859_1.NewDecoder()), value) // Decoders replace what they cannot read.
	return string(decoded), false
}
