package schematest

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/ulikunitz/xz"
)

// DataFolder returns the folder that READLEVEL_VERIFY_DATA names. Without one it
// skips the test.
func DataFolder(t testing.TB) string {
	t.Helper()
	folder := os.Getenv("READLEVEL_VERIFY_DATA")
	if folder == "" {
		t.Skip("READLEVEL_VERIFY_DATA is not set")
	}
	return folder
}

// Data returns an xz file of [DataFolder], unpacked.
func Data(t testing.TB, name string) []byte {
	t.Helper()
	stored, err := os.ReadFile(filepath.Join(DataFolder(t), name))
	if err != nil {
		t.Fatal(err)
	}
	packed, err := xz.NewReader(bytes.NewReader(stored))
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(packed)
	if err != nil {
		t.Fatal(err)
	}
	return content
}
