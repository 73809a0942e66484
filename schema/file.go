package schema

import "bytes"

// IsFile reports whether documents of a format are binary files and not text.
func (f Format) IsFile() bool { return f == FormatDOCX || f == FormatEPUB || f == FormatPDF }

// MaxBytes returns the most bytes that a text or a file of a format may have.
func (f Format) MaxBytes() int {
	if f.IsFile() {
		return MaxFileBytes
	}
	return MaxTextBytes
}

// FileFormat returns the format of a binary file by its first bytes, or "" for
// anything else. A ZIP archive that does not call itself an EPUB counts as a DOCX.
func FileFormat(head []byte) Format {
	switch {
	case bytes.HasPrefix(head, []byte("%PDF-")):
		return FormatPDF
	case !bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return ""
	case bytes.Contains(head[:min(len(head), 128)], []byte("mimetype")):
		return FormatEPUB
	}
	return FormatDOCX
}

// SetBody makes data the document's File or its Text, as its format requires. With no
// format, a binary file is known by its first bytes.
func (d *Document) SetBody(data []byte) {
	if d.Format == "" {
		d.Format = FileFormat(data)
	}
	if d.Text, d.File = "", nil; d.Format.IsFile() {
		d.File = data
	} else {
		d.Text = string(data)
	}
}

func (d *Document) checkFile() *Error {
	switch {
	case len(d.File) > MaxFileBytes:
		return FileTooLarge()
	case len(d.File) > 0 && !d.Format.IsFile():
		return Errorf(InvalidValue, `a file needs a "format" of docx, epub or pdf`)
	case d.Format.IsFile() && d.Size() > 0:
		return Errorf(InvalidValue, `a %s file cannot be sent as text; name its entry in "object", or send it as an HTTP body`, d.Format)
	}
	return nil
}

// FileTooLarge returns the error for a file past [MaxFileBytes].
func FileTooLarge() *Error {
	return Errorf(TooLarge, "the file has more than %d MiB; save it with smaller pictures, or in parts", MaxFileBytes>>20)
}
