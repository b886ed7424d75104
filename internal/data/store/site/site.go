// Package site finds Hadoop on this machine, and reads its site files, so that gevreg
// and Hadoop's own client mean the same cluster.
package site

// This file finds the files, and looks up their properties.

import (
	"cmp"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
)

// Site is an installation of Hadoop. Any of its paths is empty if it was not found.
type Site struct {
	// Home holds bin and share, and Folder the site files.
	Home, Folder string
	// InTask is set in a task on YARN, whose properties are its job's.
	InTask bool

	properties map[string]string
	final      map[string]bool // the properties that later files cannot change
}

// jobFile is in the working folder of each task on YARN.
const jobFile = "job.xml"

// Find goes by HADOOP_HOME and HADOOP_CONF_DIR, and then by the hadoop on the PATH.
// A task on YARN goes by its job's settings, as a worker's own site files may differ or be absent.
func Find() (*Site, error) {
	s := &Site{properties: map[string]string{}, final: map[string]bool{}}
	if _, err := os.Stat(jobFile); err == nil && os.Getenv("mapreduce_task_attempt_id") != "" {
		s.InTask = true
		return s, s.load(jobFile)
	}
	s.Home, s.Folder = os.Getenv("HADOOP_HOME"), os.Getenv("HADOOP_CONF_DIR")
	if program, err := exec.LookPath("hadoop"); s.Home == "" && err == nil {
		if program, err = filepath.EvalSymlinks(program); err == nil {
			s.Home = filepath.Dir(filepath.Dir(program))
		}
	}
	if s.Folder != "" && !isFolder(s.Folder) {
		return nil, notice.New(store.BadSettings, "HADOOP_CONF_DIR is %s, which is not a folder; set it to the folder of core-site.xml, or unset it", s.Folder)
	}
	for _, folder := range []string{filepath.Join(s.Home, "etc", "hadoop"), filepath.Join(s.Home, "conf"), "/etc/hadoop/conf"} {
		if s.Folder == "" && isFolder(folder) && (s.Home != "" || filepath.IsAbs(folder)) {
			s.Folder = folder
		}
	}
	for _, path := range []*string{&s.Home, &s.Folder} {
		if absolute, err := filepath.Abs(*path); *path != "" && err == nil {
			*path = absolute
		}
	}
	for _, name := range []string{"core-site.xml", "hdfs-site.xml", "mapred-site.xml", "yarn-site.xml"} {
		if s.Folder == "" {
			break
		}
		if err := s.load(filepath.Join(s.Folder, name)); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// current gives the present name of a property that gevreg reads.
func current(name string) string {
	if name == "fs.default.name" {
		return "fs.defaultFS"
	}
	return name
}

// Set replaces a property even if it is final, as Hadoop's generic options do.
func (s *Site) Set(name, value string) { s.properties[current(name)] = strings.TrimSpace(value) }

// deepest bounds includes and substitutions, either of which can loop.
const deepest = 20

var (
	reference = regexp.MustCompile(`\$\{[^${} ]+\}`)
	variable  = regexp.MustCompile(`^env\.([^:-]+)(:?-)?(.*)`)
)

// Get returns a property, with ${other.property}, ${env.NAME} and ${user.name} replaced.
func (s *Site) Get(name string) string {
	value := s.properties[current(name)]
	for range deepest {
		value = reference.ReplaceAllStringFunc(value, func(whole string) string {
			if meaning, ok := s.lookUp(whole[2 : len(whole)-1]); ok {
				return meaning
			}
			return whole
		})
	}
	return value
}

// lookUp has a shell's rules for env.NAME-default and env.NAME:-default.
func (s *Site) lookUp(name string) (string, bool) {
	if found := variable.FindStringSubmatch(name); found != nil {
		value, ok := os.LookupEnv(found[1])
		if found[2] == "-" && !ok || found[2] == ":-" && value == "" {
			return found[3], true
		}
		return value, ok
	}
	if name == "user.name" {
		login, err := loginName()
		return login, err == nil
	}
	value, ok := s.properties[current(name)]
	return value, ok
}

// List returns a property whose value is a list with commas.
func (s *Site) List(name string) []string {
	return strings.Fields(strings.ReplaceAll(s.Get(name), ",", " "))
}

// Is reports whether a property is true.
func (s *Site) Is(name string) bool { return strings.EqualFold(s.Get(name), "true") }

// Secured reports whether the cluster uses Kerberos.
func (s *Site) Secured() bool {
	return strings.EqualFold(s.Get("hadoop.security.authentication"), "kerberos")
}

// User is the name under which Hadoop's own client would act, on a cluster that is not secured.
func (s *Site) User() (string, error) {
	name := os.Getenv("HADOOP_USER_NAME")
	if s.InTask {
		name = cmp.Or(s.Get("mapreduce.job.user.name"), name)
	}
	if name != "" {
		return name, nil
	}
	return loginName()
}

func loginName() (string, error) {
	login, err := user.Current()
	if err != nil {
		return "", notice.New(store.BadSettings, "this user has no name (%w); set HADOOP_USER_NAME", err)
	}
	return cmp.Or(login.Username, login.Uid), nil
}
