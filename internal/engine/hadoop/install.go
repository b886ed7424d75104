package hadoop

// This file finds Hadoop, its Streaming jar and the two binaries, and explains what is wrong with them.

import (
	"cmp"
	"debug/buildinfo"
	"debug/elf"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/data/store/kerberos"
	"github.com/gevreg/gevreg/internal/data/store/site"
)

type installation struct {
	*site.Site
	jar    string
	onYARN bool
	system string // on which tasks run
	// binaries has the paths of gevmap and gevreduce, which were built for platform.
	binaries map[string]string
	platform string
	dynamic  bool // they need a C library like this machine's
}

func findInstallation(options Options) (*installation, error) {
	found, err := site.Find()
	if err != nil {
		return nil, err
	}
	for _, property := range options.Properties {
		name, value, _ := strings.Cut(property, "=")
		found.Set(name, value)
	}
	in := &installation{Site: found, system: runtime.GOOS}
	if _, err := exec.LookPath(in.program("hadoop")); err != nil {
		return nil, notice.New(NoHadoop, "cannot find the program hadoop in HADOOP_HOME/bin or on the PATH; set HADOOP_HOME, or get a Hadoop with hadoop/install")
	}
	switch framework := cmp.Or(in.Get("mapreduce.framework.name"), "local"); framework {
	case "local":
	case "yarn":
		in.onYARN, in.system = true, "linux"
	default:
		return nil, notice.New(BadFramework, "mapreduce.framework.name is %q, and gevreg runs on yarn or local", framework)
	}
	if _, err := in.login(); err != nil && options.DryRun == nil {
		return nil, err
	}
	if in.jar, err = in.findJar(options.Jar); err != nil {
		return nil, err
	}
	return in, in.findBinaries(options.Binaries)
}

// login fails unless the user has a Kerberos ticket, if the cluster needs one.
// It returns the variables with which Hadoop's client finds it.
func (in *installation) login() ([]string, error) {
	if !in.onYARN || !in.Secured() || os.Getenv("HADOOP_TOKEN_FILE_LOCATION") != "" { // a scheduler such as Oozie gives tokens instead
		return nil, nil
	}
	ticket, err := kerberos.Find()
	if err != nil {
		return nil, err
	}
	return ticket.JavaEnvironment(), nil
}

// program prefers the one in HADOOP_HOME.
func (in *installation) program(name string) string {
	if path, err := exec.LookPath(filepath.Join(in.Home, "bin", name)); in.Home != "" && err == nil {
		return path
	}
	return name
}

func (in *installation) describe() string {
	if in.onYARN {
		return fmt.Sprintf("using %s on the cluster at %s", in.jar, strings.Join(in.ResourceManagers(), " or "))
	}
	return fmt.Sprintf("using %s; no cluster is configured, so jobs use Hadoop's local runner on this machine", in.jar)
}

// findJar looks where Apache's release keeps it, and then where the packaged distributions do.
func (in *installation) findJar(chosen string) (string, error) {
	if chosen != "" {
		if info, err := os.Stat(chosen); err != nil || info.IsDir() {
			return "", notice.New(NoJar, "the streaming jar %s is not a file", chosen)
		}
		return filepath.Abs(chosen)
	}
	usual := filepath.Join(in.Home, "share", "hadoop", "tools", "lib")
	for _, folder := range []string{usual, os.Getenv("HADOOP_MAPRED_HOME"), filepath.Join(in.Home, "..", "hadoop-mapreduce"), "/usr/lib/hadoop-mapreduce"} {
		entries, _ := os.ReadDir(folder) // most of these do not exist
		for _, entry := range entries {
			if name := entry.Name(); strings.HasPrefix(name, "hadoop-streaming") && strings.HasSuffix(name, ".jar") && !strings.Contains(name, "sources") && !strings.Contains(name, "tests") {
				return filepath.Abs(filepath.Join(folder, name))
			}
		}
	}
	return "", notice.New(NoJar, "there is no hadoop-streaming jar in %s", usual)
}

func (in *installation) findBinaries(folder string) error {
	if folder == "" {
		self, err := os.Executable()
		if err == nil {
			self, err = filepath.EvalSymlinks(self)
		}
		if err != nil {
			return notice.New(NoBinaries, "cannot find gevreg's own folder (%w)", err)
		}
		folder = filepath.Dir(self)
	}
	in.binaries = map[string]string{}
	for _, name := range []string{"gevmap", "gevreduce"} {
		path, err := filepath.Abs(filepath.Join(folder, name))
		if err == nil {
			err = in.checkBinary(path)
		}
		if err != nil {
			return err
		}
		in.binaries[name] = path
	}
	return nil
}

// checkBinary reads the build's own description, as a binary for the workers may not run here.
func (in *installation) checkBinary(path string) error {
	own, _ := debug.ReadBuildInfo()
	var problem string
	switch build, err := buildinfo.ReadFile(path); {
	case errors.Is(err, fs.ErrNotExist):
		problem = "is missing"
	case err != nil || !strings.HasSuffix(build.Path, "/"+filepath.Base(path)):
		problem = "is another program, or cannot be read"
	default:
		if problem = in.mismatch(build, own); problem == "" {
			in.platform, in.dynamic = platformOf(build), in.dynamic || isDynamic(path)
			return nil
		}
	}
	return notice.New(BadBinary, "%s %s; the jobs need gevmap and gevreduce, so build them from gevreg's source with "+
		"CGO_ENABLED=0 GOOS=%s go build -o DIR/ ./mapper/gevmap ./reducer/gevreduce", path, problem, in.system)
}

// mismatch is empty if a build can work with gevreg's own. The workers' processor is not known.
func (in *installation) mismatch(build, own *debug.BuildInfo) string {
	platform, here := platformOf(build), runtime.GOOS+"/"+runtime.GOARCH
	switch theirs, ours := setting(build, "vcs.revision"), setting(own, "vcs.revision"); {
	case theirs != ours:
		return fmt.Sprintf("is another version: it was built from %s, and gevreg from %s", commit(theirs), commit(ours))
	case !in.onYARN && platform != here:
		return fmt.Sprintf("was built for %s, but the local runner is on %s", platform, here)
	case setting(build, "GOOS") != in.system:
		return fmt.Sprintf("was built for %s, but a cluster's workers run Linux", platform)
	case in.platform != "" && platform != in.platform:
		return fmt.Sprintf("was built for %s, but gevmap for %s", platform, in.platform)
	}
	return ""
}

func platformOf(build *debug.BuildInfo) string {
	return setting(build, "GOOS") + "/" + setting(build, "GOARCH")
}

func commit(revision string) string {
	if revision == "" {
		return "source outside git"
	}
	return "commit " + revision[:min(len(revision), 8)]
}

func setting(build *debug.BuildInfo, key string) string {
	if build != nil {
		if i := slices.IndexFunc(build.Settings, func(s debug.BuildSetting) bool { return s.Key == key }); i >= 0 {
			return build.Settings[i].Value
		}
	}
	return ""
}

func isDynamic(path string) bool {
	binary, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = binary.Close() }() // it was only read
	return slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
}

// scratchFolder is in the /tmp of the file system that tasks share.
func (in *installation) scratchFolder(storage store.Store, parent, name string) (string, error) {
	shared := in.DefaultFS()
	switch {
	case !in.onYARN && store.IsRemote(parent):
		return "", notice.New(BadScratch, "the scratch folder must be local, as no cluster is configured")
	case parent != "":
	case !in.onYARN:
		parent = os.TempDir()
	case strings.HasPrefix(shared, "hdfs://") || strings.HasPrefix(shared, "viewfs://"):
		parent = shared + "/tmp"
	default:
		return "", notice.New(BadScratch, "the cluster's file system is %s, and not HDFS; name an hdfs:// folder, or one that every worker has mounted", shared)
	}
	folder, err := storage.At(parent).Abs(store.Join(parent, name))
	if _, path := store.Cut(folder); err == nil && !addressable(path) {
		err = notice.New(BadScratch, "the scratch folder cannot be in %s, as Hadoop would alter that name; choose a plainer one", parent)
	}
	return folder, err
}
