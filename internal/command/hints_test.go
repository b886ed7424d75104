package command

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/table"
)

// inLibrary visits every node in the library's source, tests aside.
func inLibrary(t *testing.T, visit func(at token.Position, node ast.Node)) {
	t.Helper()
	files := token.NewFileSet()
	for _, root := range []string{"..", "../../pkg"} {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || filepath.Base(filepath.Dir(path)) == "command" {
				return err
			}
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for node := range ast.Preorder(file) {
				visit(files.Position(node.Pos()), node)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func stringIn(node ast.Node) (text string) {
	if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		text, _ = strconv.Unquote(literal.Value)
	}
	return text
}

func TestLibraryNamesNoFlag(t *testing.T) {
	t.Parallel()
	flag := regexp.MustCompile(`(^|[^\w-])--[a-z]`)
	arguments := regexp.MustCompile(`^gev(map|reduce) --job $`) // of the Streaming job, and no message
	inLibrary(t, func(at token.Position, node ast.Node) {
		if text := stringIn(node); flag.MatchString(text) && !arguments.MatchString(text) {
			t.Errorf("%v: %.100q", at, text)
		}
	})
}

func TestCodesAreUniqueAndHintsHaveOne(t *testing.T) {
	t.Parallel()
	kebab, declared := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`), map[notice.Code]token.Position{}
	inLibrary(t, func(at token.Position, node ast.Node) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || spec.Values == nil || !slices.Contains([]string{"Code", "notice.Code"}, types.ExprString(spec.Type)) {
			return
		}
		code := notice.Code(stringIn(spec.Values[0]))
		if first, repeated := declared[code]; repeated || !kebab.MatchString(string(code)) {
			t.Errorf("%v: %q is not in kebab case, or is also at %v", at, code, first)
		}
		declared[code] = at
	})
	for _, table := range []hints{dataHints, fileHints, layoutHints, modelHints, scoreHints, exportHints} {
		for code := range table {
			if _, ok := declared[code]; !ok {
				t.Errorf("%q has a hint, but is not declared, or has two hints", code)
			}
			delete(declared, code)
		}
	}
}

func TestExplain(t *testing.T) {
	t.Parallel()
	marks := func(values ...string) error { return notice.New(table.NoMarkedColumn, "none").With(values...) }
	for want, err := range map[string]error{
		"x: failed; choose another --queue": fmt.Errorf("x: %w", notice.New("job-queue", "failed").With("linux/amd64", "")),
		"failed; raise --container-mb. For the tasks' own messages, run: yarn logs -applicationId a_1": notice.New("job-out-of-memory", "failed").With("linux/amd64", "a_1"),
		"first: --na COLUMN=n=a":  marks("n", "a"),
		"first: --na 'COLUMN==?'": marks("", "?"),
	} {
		if got := explain(err); !strings.HasSuffix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMissingFlag(t *testing.T) {
	t.Parallel()
	for got, want := range map[string]string{
		missingFlag("x", "-999"):        "--na x=-999",
		missingFlag("region"):           "--na region=",
		missingFlag("it's", "?", "n a"): `--na 'it'\''s=?,n a'`,
		missingFlag("a=b", "0"):         "--na '`a=b`=0'",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
