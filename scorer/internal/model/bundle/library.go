package bundle

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/infer"
)

//go:embed builtin
var builtIn embed.FS

// Library holds the bundles that a process can use.
type Library struct {
	bundles  map[string]*Bundle
	defaults map[string]*Bundle // by language
	builtIn  []*Bundle
}

// NewLibrary reads the manifests of the built-in bundles and of those in dir,
// which may be empty, one bundle, or a folder of bundles. A bundle in dir takes
// the place of a built-in one of the same name. Graphs will load into engine.
func NewLibrary(dir string, engine *infer.Engine) (*Library, error) {
	root, err := fs.Sub(builtIn, "builtin")
	if err != nil {
		return nil, err
	}
	bundles, err := find(root, "built-in", engine)
	if err != nil {
		return nil, err
	}
	for _, b := range bundles {
		b.BuiltIn = true
	}
	library := &Library{bundles: bundles, defaults: map[string]*Bundle{}, builtIn: byName(bundles)}
	if dir != "" {
		own, err := find(os.DirFS(dir), dir, engine)
		if err != nil {
			return nil, err
		}
		for name, b := range own {
			if old := bundles[name]; old != nil && old.Levels != nil && b.Levels != nil {
				b.Levels.Default = b.Levels.Default || old.Levels.Default
			}
			bundles[name] = b
		}
	}
	return library, library.chooseDefaults()
}

func find(root fs.FS, where string, engine *infer.Engine) (map[string]*Bundle, error) {
	folders, err := bundleFolders(root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the model folder %s does not exist; check READLEVEL_MODEL_DIR", where)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the model folder %s: %w", where, err)
	}
	bundles := map[string]*Bundle{}
	for _, name := range folders {
		folder, err := fs.Sub(root, name)
		if err != nil {
			return nil, err
		}
		b, err := open(folder, path.Join(where, name), engine)
		if err != nil {
			return nil, err
		}
		if twin := bundles[b.Name]; twin != nil {
			return nil, b.ManifestError(fmt.Errorf("%s has the name %q too; rename one", twin.where, b.Name))
		}
		bundles[b.Name] = b
	}
	return bundles, nil
}

// bundleFolders lists the folders of root that should hold a bundle. It follows
// links and skips what file systems and Kubernetes put into a mounted volume.
func bundleFolders(root fs.FS) ([]string, error) {
	entries, err := fs.ReadDir(root, ".")
	if err != nil {
		return nil, err
	}
	var folders []string
	for _, entry := range entries {
		name := entry.Name()
		if name == manifestFile || path.Ext(name) == ".onnx" {
			return []string{"."}, nil
		}
		if info, err := fs.Stat(root, name); err == nil && info.IsDir() && !strings.HasPrefix(name, ".") && name != "lost+found" {
			folders = append(folders, name)
		}
	}
	return folders, nil
}

func (l *Library) chooseDefaults() error {
	rank := func(b *Bundle) int {
		switch {
		case !b.Levels.Default:
			return 0
		case b.BuiltIn:
			return 1
		}
		return 2
	}
	for _, b := range l.All() {
		if b.Levels == nil {
			continue
		}
		rival := l.defaults[b.Language]
		if rival != nil && rank(rival) == 2 && rank(b) == 2 {
			return b.ManifestError(fmt.Errorf(`%s is the default for %q too; keep "default" in one`, rival.where, b.Language))
		}
		if rival == nil || rank(b) > rank(rival) {
			l.defaults[b.Language] = b
		}
	}
	return nil
}

// Open returns the bundle of a name.
func (l *Library) Open(name string) (*Bundle, error) {
	if b := l.bundles[name]; b != nil {
		return b, nil
	}
	return nil, fmt.Errorf("there is no bundle named %.40q; readlevel models lists them", name)
}

// Default returns the bundle that levels a language, or nil if none does.
func (l *Library) Default(language string) *Bundle { return l.defaults[language] }

// All returns the bundles in the order of their names.
func (l *Library) All() []*Bundle { return byName(l.bundles) }

// BuiltIn returns the built-in bundles, even those whose place another has taken.
func (l *Library) BuiltIn() []*Bundle { return l.builtIn }

func byName(bundles map[string]*Bundle) []*Bundle {
	return slices.SortedFunc(maps.Values(bundles), func(a, b *Bundle) int { return cmp.Compare(a.Name, b.Name) })
}
