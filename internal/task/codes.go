package task

// This file lists the codes of the errors of mappers and reducers.

import "github.com/gevreg/gevreg/internal/base/notice"

// A code has no Values unless its line names them.
const (
	BadEnvironment notice.Code = "task-environment"  // the variables that Hadoop sets do not make sense
	NotInJob       notice.Code = "task-outside-job"  // a job's stage was asked for outside any job
	OtherRelease   notice.Code = "task-version"      // a task and its job are of different releases
	LocalOnly      notice.Code = "round-local-only"  // a round cannot run as a job. Values: its name
	BrokenJob      notice.Code = "job-broken"        // a job's file, splits, shuffle or output are not as they should be
	CannotKeep     notice.Code = "task-cannot-write" // a task could not write its file
	LossyReader    notice.Code = "task-lossy-reader" // Hadoop may not feed a mapper every row
	ManyReducers   notice.Code = "many-reducers"     // consensus was given more than one reducer
	NoCompleteRows notice.Code = "no-complete-rows"  // a mapper's input has no row to sample
)
