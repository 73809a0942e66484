package pdf

import (
	"math"

	"github.com/klippa-app/go-pdfium/structs"
)

// box is a rectangle in points. Y grows upwards.
type box struct{ left, right, bottom, top float64 }

func newBox(r structs.FPDF_FS_RECTF) box {
	return box{float64(r.Left), float64(r.Right), float64(r.Bottom), float64(r.Top)}
}

// matrix is an affine transformation, in PDF's order.
type matrix struct{ a, b, c, d, e, f float64 }

func newMatrix(m structs.FPDF_FS_MATRIX) matrix {
	return matrix{float64(m.A), float64(m.B), float64(m.C), float64(m.D), float64(m.E), float64(m.F)}
}

// upright returns the quarter turns that make text which is drawn through m horizontal.
func (m matrix) upright() matrix {
	sin, cos := math.Sincos(math.Round(math.Atan2(m.b, m.a)/(math.Pi/2)) * math.Pi / 2)
	return matrix{a: math.Round(cos), b: -math.Round(sin), c: math.Round(sin), d: math.Round(cos)}
}

// then returns m followed by next.
func (m matrix) then(next matrix) matrix {
	e, f := next.point(m.e, m.f)
	return matrix{m.a*next.a + m.b*next.c, m.a*next.b + m.b*next.d, m.c*next.a + m.d*next.c, m.c*next.b + m.d*next.d, e, f}
}

func (m matrix) point(x, y float64) (float64, float64) {
	return m.a*x + m.c*y + m.e, m.b*x + m.d*y + m.f
}

func (m matrix) box(b box) box {
	x0, y0 := m.point(b.left, b.bottom)
	x1, y1 := m.point(b.right, b.top)
	return box{min(x0, x1), max(x0, x1), min(y0, y1), max(y0, y1)}
}

// fontSize returns how large type of a nominal size is when drawn through m.
func (m matrix) fontSize(nominal float64) float64 {
	if size := math.Abs(nominal) * math.Sqrt(math.Abs(m.a*m.d-m.b*m.c)); size > 1 {
		return size
	}
	return 1
}
