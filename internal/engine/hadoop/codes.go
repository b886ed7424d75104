package hadoop

// This file lists the codes of the Hadoop engine's errors.

import "github.com/gevreg/gevreg/internal/base/notice"

// A code has no Values unless its line names them.
const (
	NoHadoop       notice.Code = "no-hadoop"               // Hadoop's client cannot be found or started
	BadFramework   notice.Code = "hadoop-framework"        // jobs would run on neither yarn nor the local runner
	NoJar          notice.Code = "no-streaming-jar"        // the jar is not where it was sought
	NoBinaries     notice.Code = "no-binaries"             // the folder of gevmap and gevreduce is not known
	BadBinary      notice.Code = "bad-binary"              // one of those is absent, or is built wrongly
	BadScratch     notice.Code = "bad-scratch"             // the scratch folder cannot be used
	JobFailed      notice.Code = "job-failed"              // Values, here and below: the binaries' platform, and the application whose logs say more, or ""
	OutOfMemory    notice.Code = "job-out-of-memory"       // a task outgrew its container
	TimedOut       notice.Code = "job-timed-out"           // a task was silent for too long
	LargeContainer notice.Code = "job-container-too-large" // the cluster has no container of that size
	BadQueue       notice.Code = "job-queue"               // the queue refused the job
	BadInput       notice.Code = "job-input-damaged"       // Hadoop could not read a file to its end
	CannotExecute  notice.Code = "job-cannot-execute"      // the workers could not run the binaries
)
