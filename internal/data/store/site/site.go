// Package site finds Hadoop on this machine, and reads its site files, so that gevreg
// and Hadoop's own client mean the same cluster.
package site

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io/fs"
	"net"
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
	Properties   map[string]string
	// InTask is set in a task on YARN, whose Properties are its job's.
	InTask bool
}

// jobFile is in the working folder of each task on YARN.
const jobFile = "job.xml"

// Find goes by HADOOP_HOME and HADOOP_CONF_DIR, and then by the hadoop on the PATH.
// A task on YARN goes by its job's settings, as a worker's own site files may differ or be absent.
func Find() (*Site, error) {
	if _, err := os.Stat(jobFile); err == nil && os.Getenv("mapreduce_task_attempt_id") != "" {
		s := &Site{Properties: map[string]string{}, InTask: true}
		return s, s.read(jobFile, 0)
	}
	s := &Site{Home: os.Getenv("HADOOP_HOME"), Folder: os.Getenv("HADOOP_CONF_DIR"), Properties: map[string]string{}}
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
		if err := s.read(filepath.Join(s.Folder, name), 0); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// deepest bounds includes and substitutions, either of which can loop.
const deepest = 20

// read takes a file that is not there as empty.
func (s *Site) read(path string, depth int) error {
	var document struct {
		Entries []struct {
			XMLName xml.Name
			Name    string `xml:"name"`
			Value   string `xml:"value"`
			Include string `xml:"href,attr"`
		} `xml:",any"`
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = xml.Unmarshal(text, &document)
	}
	if err != nil {
		return notice.New(store.BadSettings, "cannot read Hadoop's settings in %s: %w", path, err)
	}
	for _, entry := range document.Entries {
		switch included := entry.Include; {
		case entry.XMLName.Local == "property":
			s.Properties[strings.TrimSpace(entry.Name)] = strings.TrimSpace(entry.Value)
		case included != "" && depth < deepest:
			if !filepath.IsAbs(included) {
				included = filepath.Join(filepath.Dir(path), included)
			}
			if err := s.read(included, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

var reference = regexp.MustCompile(`\$\{[^${} ]+\}`)

// Get returns a property, with ${other.property} and ${env.NAME} replaced.
func (s *Site) Get(name string) string {
	value := s.Properties[name]
	for range deepest {
		value = reference.ReplaceAllStringFunc(value, func(whole string) string {
			name := whole[2 : len(whole)-1]
			if variable, ok := strings.CutPrefix(name, "env."); ok {
				variable, fallback, _ := strings.Cut(variable, ":-")
				return cmp.Or(os.Getenv(variable), fallback, whole)
			}
			return cmp.Or(s.Properties[name], whole)
		})
	}
	return value
}

func (s *Site) list(name string) []string {
	return strings.Fields(strings.ReplaceAll(s.Get(name), ",", " "))
}

// User is the name under which Hadoop's own client would act, on a cluster without Kerberos.
func (s *Site) User() (string, error) {
	name := os.Getenv("HADOOP_USER_NAME")
	if s.InTask {
		name = cmp.Or(s.Get("mapreduce.job.user.name"), name)
	}
	if name != "" {
		return name, nil
	}
	current, err := user.Current()
	if err != nil {
		return "", notice.New(store.BadSettings, "this user has no name (%w); set HADOOP_USER_NAME", err)
	}
	return cmp.Or(current.Username, current.Uid), nil
}

// DefaultFS is the file system of paths that name none.
func (s *Site) DefaultFS() string {
	return strings.TrimSuffix(cmp.Or(s.Get("fs.defaultFS"), s.Get("fs.default.name"), "file://"), "/")
}

// NameNodes returns the addresses of a name service, or of one host.
func (s *Site) NameNodes(authority string) (addresses []string) {
	for _, id := range s.list("dfs.ha.namenodes." + authority) {
		if address := s.Get("dfs.namenode.rpc-address." + authority + "." + id); address != "" {
			addresses = append(addresses, withPort(address, "8020"))
		}
	}
	if addresses == nil {
		return []string{withPort(cmp.Or(s.Get("dfs.namenode.rpc-address."+authority), authority), "8020")}
	}
	return addresses
}

// ResourceManagers returns the addresses to which jobs are submitted.
func (s *Site) ResourceManagers() (addresses []string) {
	address := func(suffix string) string {
		return withPort(cmp.Or(s.Get("yarn.resourcemanager.address"+suffix), s.Get("yarn.resourcemanager.hostname"+suffix), "0.0.0.0"), "8032")
	}
	if !strings.EqualFold(s.Get("yarn.resourcemanager.ha.enabled"), "true") {
		return []string{address("")}
	}
	for _, id := range s.list("yarn.resourcemanager.ha.rm-ids") {
		addresses = append(addresses, address("."+id))
	}
	return addresses
}

func withPort(address, port string) string {
	if _, _, err := net.SplitHostPort(address); err == nil {
		return address
	}
	return address + ":" + port
}

// RefuseKerberos fails for a secured cluster, to which gevreg cannot log in.
func (s *Site) RefuseKerberos() error {
	if strings.EqualFold(s.Get("hadoop.security.authentication"), "kerberos") {
		return notice.New(store.Kerberos, "this cluster uses Kerberos, which gevreg does not support; fetch the table with hadoop fs -get and fit it locally")
	}
	return nil
}
