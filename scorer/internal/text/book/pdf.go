package book

import "context"

func (r *Reader) readPDF(ctx context.Context, out *writer, file []byte) error {
	document, err := r.pdfs.Read(ctx, file)
	if err != nil {
		return err
	}
	starts := make([]int, 0, len(document.Paragraphs)+1)
	for _, p := range document.Paragraphs {
		if starts = append(starts, out.next()); p.Heading > 0 {
			out.headings = append(out.headings, newMark(p.Text, out.next(), p.Heading-1))
		}
		out.add(p.Text, p.Skip)
	}
	starts = append(starts, out.next())
	for _, bookmark := range document.Outline {
		out.contents = append(out.contents, newMark(bookmark.Title, starts[bookmark.Paragraph], bookmark.Depth))
	}
	out.warnings = document.Warnings
	return nil
}
