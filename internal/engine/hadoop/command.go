package hadoop

// This file writes a job's command line. It is never given to a shell, and the
// user's columns and formula travel only in the job's file.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gevreg/gevreg/internal/base/option"
	"github.com/gevreg/gevreg/internal/base/words"
	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/task"
)

const jobFile = "job.json"

// essential lists the properties on which the answer depends, whatever the site's defaults.
func essential(reducers int) []string {
	return append([]string{
		"mapreduce.input.lineinputformat.linespermap=1",
		fmt.Sprint("mapreduce.job.reduces=", reducers),
		"mapreduce.output.fileoutputformat.compress=false",
		"stream.map.input.ignoreKey=true",
		"stream.reduce.output=keyonlytext", // or a line with no tab gains one
	}, task.ShuffleProperties...)
}

// CheckProperty refuses a -D that is malformed, or that would change what the tasks read or write.
func CheckProperty(c *option.Check, property string) {
	name, _, ok := strings.Cut(property, "=")
	if !ok || name == "" {
		c.Reject("<Properties> needs NAME=VALUE, such as mapreduce.job.priority=LOW, not %q", property)
	}
	reserved := append(essential(1), "mapreduce.job.maps=", "mapred.map.tasks=", "mapred.reduce.tasks=", "mapreduce.input.fileinputformat.split.minsize=", "textinputformat.record.delimiter=")
	if slices.ContainsFunc(reserved, func(own string) bool { return strings.HasPrefix(own, name+"=") }) {
		c.Reject("<Properties> cannot set %s, on which the answer depends; <Splits> sets the number of maps", name)
	}
}

// memory shares a container between Java, which only pipes and sorts, and the Go program.
func (e *Engine) memory() (heapMB, goMB int) {
	const javaOverheadMB = 150
	heapMB = min(max(e.ContainerMB/5, 200), 2048)
	return heapMB, max(e.ContainerMB-heapMB-javaOverheadMB, 100)
}

// preferred lists the properties that the user's own may replace.
func (e *Engine) preferred(round string) []string {
	heapMB, _ := e.memory()
	properties := []string{
		fmt.Sprintf("mapreduce.job.name=%s: %s", cmp.Or(e.JobName, "gevreg"), round),
		"mapreduce.job.tags=gevreg",
		// A mapper that has read its rows and is sampling looks stuck, and would be run twice.
		"mapreduce.map.speculative=false",
		"mapreduce.reduce.speculative=false",
	}
	if e.Queue != "" {
		properties = append(properties, "mapreduce.job.queuename="+e.Queue)
	}
	if !e.install.onYARN {
		const mostMaps = 4 // their sort buffers share the client's heap
		return append(properties,
			"mapreduce.framework.name=local", "fs.defaultFS=file:///", "mapreduce.task.io.sort.mb=32",
			"hadoop.tmp.dir="+store.Join(e.work, "hadoop"), "mapreduce.jobtracker.staging.root.dir="+store.Join(e.work, "staging"),
			fmt.Sprint("mapreduce.local.map.tasks.maximum=", min(e.env.Workers, mostMaps)),
			"mapreduce.client.progressmonitor.pollinterval=100", "mapreduce.client.completion.pollinterval=100")
	}
	properties = append(properties, "mapreduce.job.hdfs-servers="+strings.Join(e.servers(), ","))
	for _, stage := range []string{"map", "reduce"} {
		properties = append(properties, fmt.Sprintf("mapreduce.%s.memory.mb=%d", stage, e.ContainerMB), fmt.Sprintf("mapreduce.%s.java.opts=-Xmx%dm", stage, heapMB))
	}
	return append(properties, fmt.Sprint("mapreduce.task.io.sort.mb=", heapMB/4))
}

// servers lists the file systems for which tasks need a token on a secured cluster.
func (e *Engine) servers() []string {
	servers := []string{"${fs.defaultFS}"}
	for _, f := range e.staged {
		if server, _ := store.Cut(f.Address); server != "" && server != e.install.DefaultFS() && !slices.Contains(servers, server) {
			servers = append(servers, server)
		}
	}
	return servers
}

// arguments are those of the program hadoop, run in the engine's local folder.
func (e *Engine) arguments(round, output string, reducers int) []string {
	arguments := []string{"jar", e.install.jar}
	for _, property := range slices.Concat(e.preferred(round), e.Properties, essential(reducers)) { // the last of a name wins
		arguments = append(arguments, "-D", property)
	}
	arguments = append(arguments, "-files", "gevmap,gevreduce,"+jobFile)
	arguments = append(arguments, "-inputformat", "org.apache.hadoop.mapred.lib.NLineInputFormat", "-input", literalGlob(qualified(indexFile(output))))
	_, goMB := e.memory()
	arguments = append(arguments, "-output", qualified(output), "-cmdenv", fmt.Sprintf("GOMEMLIMIT=%dMiB", goMB), "-mapper", "gevmap --job "+jobFile)
	if reducers == 0 {
		return arguments
	}
	return append(arguments, "-reducer", "gevreduce --job "+jobFile, "-partitioner", task.Partitioner)
}

func qualified(path string) string {
	if store.IsRemote(path) {
		return path
	}
	return "file://" + path
}

// literalGlob protects a path from -input, which expands globs and splits at any comma outside braces.
var literalGlob = strings.NewReplacer(",", `{\,}`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`).Replace

// shellLine quotes a command for a person to read, with one option on each line.
func shellLine(command []string) string {
	var line strings.Builder
	for i, word := range command {
		if i > 2 && i%2 == 1 {
			line.WriteString(" \\\n ")
		}
		line.WriteString(" " + words.Shell(word))
	}
	return line.String()[1:]
}
