package store

// This file looks above each file for a table in which a log says which files are current.
// Reading every file of such a table would bring back deleted rows, and count others twice.

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
)

const (
	deltaLake = "a Delta Lake table"
	hudi      = "a Hudi table"
	iceberg   = "an Iceberg table"
	hiveACID  = "a transactional (ACID) Hive table"
	stream    = "the output of a Spark stream"
	// plainOutput is a folder that an ordinary job has finished.
	plainOutput = "plain"
)

var (
	icebergMetadata = regexp.MustCompile(`^(v\d+|\d{5,}-[\w-]+)(\.gz)?\.metadata\.json(\.gz)?$`)
	// Hive pads its write ids to seven digits. Impala does not, so base_2024 is known only by the files in it.
	paddedWrite = regexp.MustCompile(`^(base_\d{7}|(delete_)?delta_\d{7}_\d{7}(_\d+)?)(_v\d+)?$`)
	anyWrite    = regexp.MustCompile(`^(base_\d+|(delete_)?delta_\d+_\d+(_\d+)?)(_v\d+)?$`)
	namedByHive = regexp.MustCompile(`^(bucket_\d{5}|\d{6}_\d+($|[._])|[0-9a-f-]+_\d+_data\.\d+)`)
	namedByJob  = regexp.MustCompile(`^part-|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	savedByHand = regexp.MustCompile(`(?i)\.(csv|tsv|txt|xlsx|zip)(\.\w+)?$`)
)

func lakeRefusal(path, relation, format string) error {
	return notice.New(LakeTable, "%s %s %s, which gevreg does not read, as its files can hold deleted and outdated rows; "+
		"read the table with Spark or another program that knows the format, and export it to a new folder as plain Parquet", path, relation, format)
}

func (s Store) exists(path string) bool {
	_, err := s.At(path).Stat(path)
	return err == nil
}

// lakeAt names the kind of table whose top is a folder, or returns "". It does not
// list the folder, which may be large, or closed to the user.
func (s Store) lakeAt(folder string) string {
	switch {
	case s.exists(Join(folder, "_delta_log")):
		return deltaLake
	case s.exists(Join(folder, ".hoodie")):
		return hudi
	case s.exists(Join(folder, streamLog)):
		return stream
	}
	if names, _ := s.At(folder).List(Join(folder, "metadata")); slices.ContainsFunc(names, icebergMetadata.MatchString) {
		return iceberg
	}
	return ""
}

// refuseLake fails for a folder, with these names in it, that is the top of a table which cannot be read.
func (s Store) refuseLake(folder string, names []string) error {
	if slices.ContainsFunc(names, paddedWrite.MatchString) {
		return lakeRefusal(folder, "is", hiveACID)
	}
	if !slices.ContainsFunc(names, func(name string) bool { return name == "metadata" || name == "_delta_log" || name == ".hoodie" }) {
		return nil
	}
	if format := s.lakeAt(folder); format != "" && format != stream {
		return lakeRefusal(folder, "is", format)
	}
	return nil
}

// lakes remembers what it has seen of each folder, as a table's files share most of theirs.
type lakes struct {
	Store
	formats   map[string]string
	committed map[string]map[string]bool
}

func (s Store) newLakes() lakes { return lakes{s, map[string]string{}, map[string]map[string]bool{}} }

// sift refuses a file of a lake's table, and sets aside those that a stream has not committed.
func (l lakes) sift(files []string) (live, dead []string, err error) {
	for _, file := range files {
		switch isLive, err := l.isLive(file); {
		case err != nil:
			return nil, nil, err
		case isLive:
			live = append(live, file)
		default:
			dead = append(dead, file)
		}
	}
	return live, dead, nil
}

func (l lakes) isLive(file string) (bool, error) {
	for _, route := range l.routes(file) {
		top, format := l.owner(route)
		if format == "" {
			continue
		}
		if format != stream {
			return false, lakeRefusal(file, "is part of "+top+",", format)
		}
		var err error
		if l.committed[top] == nil {
			l.committed[top], err = l.committedFiles(Join(top, streamLog))
		}
		return l.committed[top][filepath.Base(route)], err
	}
	return true, nil
}

// routes gives whole paths to a file: as it was named, and through the links on the way. A link
// can lead into a table, and a table's files can be links that lead out of it.
func (s Store) routes(file string) (routes []string) {
	if file == StandardInput {
		return nil
	}
	if named, err := s.At(file).Abs(file); err == nil {
		routes = append(routes, named)
	}
	if IsRemote(file) {
		return routes
	}
	folder, name := filepath.Split(file)
	if !filepath.IsAbs(folder) {
		here, _ := os.Getwd()
		folder = here + string(filepath.Separator) + folder // Join would drop a link that .. follows
	}
	if folder, err := filepath.EvalSymlinks(folder); err == nil {
		routes = append(routes, filepath.Join(folder, name))
	}
	if target, err := filepath.EvalSymlinks(folder + name); err == nil {
		routes = append(routes, target)
	}
	return slices.Compact(routes)
}

func (l lakes) formatOf(folder string) string {
	format, seen := l.formats[folder]
	if !seen {
		if format = l.lakeAt(folder); format == "" && l.exists(Join(folder, "_SUCCESS")) {
			format = plainOutput
		}
		l.formats[folder] = format
	}
	return format
}

// owner finds the nearest table above a file. What a person has put in a table's folder is not the table's.
func (l lakes) owner(file string) (top, format string) {
	name, apart := filepath.Base(file), false // apart: a folder on the way is not one that such tables make
	for below, folder := file, parentOf(file); folder != below; below, folder = folder, parentOf(folder) {
		format, base := l.formatOf(folder), filepath.Base(folder)
		switch {
		case paddedWrite.MatchString(base) || anyWrite.MatchString(base) && namedByHive.MatchString(name):
			return parentOf(folder), hiveACID
		case format != "" && format != plainOutput && (namedByJob.MatchString(name) || !apart && (below != file || format == stream || !savedByHand.MatchString(name))):
			return folder, format
		case isPartition(base) || strings.HasPrefix(base, "_") || base == "data" && l.formatOf(parentOf(folder)) == iceberg:
		case format == plainOutput: // whatever lies above
			return "", ""
		default:
			apart = true
		}
	}
	return "", ""
}
