package store

// The Delta, Iceberg and stream layouts are those that deltalake, pyiceberg and Spark 3.5 write. The Hive and Hudi ones
// follow AcidUtils and HoodiePartitionMetadata in their sources.

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const uuid = "0b5c2a6e-7d1f-4c3a-9e8b-2f6d4a1c5e70"

func batch(names ...string) string {
	text := "v1"
	for _, name := range names {
		text += "\n" + `{"path":"file:///moved/since/` + name + `","size":735,"isDir":false,"action":"add"}`
	}
	return text
}

var lakeFiles = map[string]string{
	"delta/_delta_log/00000000000000000000.json": "", "delta/part-1.parquet": "", "delta/g=a/h=1/rows.csv": "", "delta/Xy/part-" + uuid + ".parquet": "",
	"delta/mine.csv": "", "delta/exports/mine.parquet": "", "delta/job/_SUCCESS": "", "delta/job/part-0": "",
	"hudi/.hoodie/hoodie.properties": "", "hudi/2024/01/" + uuid + "-0_0-1-2_20240131080000000.parquet": "",
	"ice/metadata/00001-" + uuid + ".metadata.json": "", "ice/data/g=a/a.parquet": "", "ice/data/0101/1100/00000-0-" + uuid + ".parquet": "",
	"ice2/metadata/v2.gz.metadata.json": "", "ice2/data/a.parquet": "",
	"hive/g=a/base_0000002_v0000017/000000_0": "", "hive/g=a/delta_0000003_0000003_0000/rows": "", "hive/g=a/delete_delta_0000004_0000004_0000/bucket_00000": "",
	"impala/delta_3_3/a94d0e2f1b6c7d85-3e1f000000000000_1234567_data.0.parq": "",

	"project/metadata/loans.metadata.json": "", "project/data/loans.parquet": "", "project/base_2024/a.csv": "",
	"project/delta_20240101_20240131/a.csv": "", "project/delta/part-0": "", "project/data/~$loans.xlsx": "",

	"stream/_spark_metadata/1.compact": batch("g=a/part-0", "g=b/part%201"), "stream/_spark_metadata/2": batch("g=a/part-2"), "stream/_spark_metadata/.3.tmp": batch("g=a/part-3"),
	"stream/g=a/part-0": "", "stream/g=b/part 1": "", "stream/g=a/part-2": "", "stream/g=a/part-3.parquet": "",
	"gap/_spark_metadata/1": batch("part-0"), "gap/part-0": "",
	"cut/_spark_metadata/0": batch("part-0")[:30], "cut/part-0": "",
	"outside/rows": "",
}

// mirror serves a local folder as hdfs://master.
type mirror struct {
	FileSystem
	root string
}

func (m mirror) path(address string) string {
	_, rest := Cut(Join(address))
	return m.root + rest
}
func (m mirror) Abs(address string) (string, error)         { return Join(address), nil }
func (m mirror) Stat(address string) (fs.FileInfo, error)   { return disk{}.Stat(m.path(address)) }
func (m mirror) List(address string) ([]string, error)      { return disk{}.List(m.path(address)) }
func (m mirror) Open(address string) (io.ReadCloser, error) { return disk{}.Open(m.path(address)) }

func layLakes(t *testing.T) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	for name, content := range lakeFiles {
		path := filepath.Join(root, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
	}
	for link, target := range map[string]string{"to-file": "delta/part-1.parquet", "to-folder": "delta/g=a", "delta/g=out": "../outside", "delta/away": "../project/data"} {
		err = errors.Join(err, os.Symlink(target, filepath.Join(root, link)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// found gives the names of the files, or the error.
func found(s Store, path string) string {
	files, err := s.Files([]string{path})
	if err != nil {
		return err.Error()
	}
	for i, file := range files {
		files[i] = filepath.Base(file)
	}
	return "[" + strings.Join(files, ",") + "]"
}

func TestLakesAreSeenFromAnyFile(t *testing.T) {
	t.Parallel()
	root := layLakes(t)
	for want, paths := range map[string][]string{
		deltaLake: {"delta", "delt*", "delta/*.parquet", "delta/part-1.parquet", "delta/g=a", "delta/g=a/*/*", "delta/Xy", "project/../delta/g=a/h=1/rows.csv"},
		hudi:      {"hudi", "hudi/2024/01", "hudi/*/*/*.parquet"},
		iceberg:   {"ice", "ice/data/g=a", "ice/data/0*/*", "ice2/data", "ice2/data/a.parquet"},
		hiveACID:  {"hive", "hive/g=a/base*", "hive/*/delta_*/*", "hive/*/delete*", "impala/*"},

		"[mine.csv]": {"delta/mine.csv"}, "[mine.parquet]": {"delta/exports"}, "[part-0]": {"delta/job", "project/delta", "stream/g=a/part-0"},
		"[loans.parquet]": {"project/data", "project/data/*", "delta/../project/data"}, "[a.csv]": {"project/base_2024", "project/delta_2*"},

		"[part-0,part-2,part 1]":                {"stream", "stream/*", "stream/*/part*"},
		"[part-0,part-2]":                       {"stream/g=a"},
		"no file that the Spark stream has":     {"stream/g=a/part-3.parquet"},
		"_spark_metadata/0, which lists the fi": {"gap", "cut"},
	} {
		for _, path := range paths {
			for _, top := range []string{root + "/", "hdfs://master/"} {
				if got := found(Store{Remote: mirror{root: root}}, top+path); !strings.Contains(got, want) {
					t.Errorf("%s gave %s, want %s", top+path, got, want)
				}
			}
		}
	}
	if inputs, err := local.Inputs([]string{root + "/stream"}); err != nil || !strings.Contains(inputs[0].Note.Text, "1 file") {
		t.Error(inputs, err)
	}
}

func TestLakesAreSeenThroughLinks(t *testing.T) {
	root := layLakes(t)
	for _, c := range []struct{ from, path, want string }{
		{"", "to-file", deltaLake}, {"", "to-folder", deltaLake}, {"", "to-folder/..", deltaLake}, {"", "to-folder/../part-1.parquet", deltaLake},
		{"", "delta/g=out", deltaLake}, {"to-folder", "h=1", deltaLake}, {"to-folder", "../*.parquet", deltaLake}, {"delta/g=a/h=1", ".", deltaLake},
		{"", "delta/away/../delta", "[part-0]"}, {"", "outside", "[rows]"},
	} {
		t.Chdir(filepath.Join(root, c.from))
		if got := found(local, c.path); !strings.Contains(got, c.want) {
			t.Errorf("%s from %s gave %s, want %s", c.path, c.from, got, c.want)
		}
	}
}
