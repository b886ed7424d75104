package store

// This file lists the codes of errors in finding, reading and writing files.

import "github.com/gevreg/gevreg/internal/base/notice"

// A code has no Values unless its line names them.
const (
	NotFound      notice.Code = "not-found"           // a path or a glob matches no file. Values: the path
	NamedTwice    notice.Code = "file-named-twice"    // two paths lead to one file. Values: the file
	BadFolder     notice.Code = "folder-not-table"    // a folder is not a whole, plain table
	LakeTable     notice.Code = "lake-table"          // a file or a folder belongs to a table whose log is not read
	Uncommitted   notice.Code = "uncommitted-files"   // a note: some files are not in a Spark stream's log
	CannotRead    notice.Code = "cannot-read"         // Values: the path
	CannotWrite   notice.Code = "cannot-write"        // Values: the path
	Exists        notice.Code = "output-exists"       // the output may be overwritten, if that is allowed. Values: the path
	NotAFile      notice.Code = "output-not-file"     // the output is a folder or a device. Values: the path
	Occupied      notice.Code = "output-occupied"     // the output holds an input, or files of someone else's. Values: the path
	CurrentFolder notice.Code = "output-is-here"      // the output is the current folder
	NoRoom        notice.Code = "no-room"             // a temporary file, or one on HDFS, cannot be written
	Unreachable   notice.Code = "unreachable"         // a server does not answer
	Unsupported   notice.Code = "unsupported-storage" // an address is neither local nor on HDFS
	Kerberos      notice.Code = "kerberos"            // the KDC or a NameNode did not let the user in
	NoTicket      notice.Code = "no-ticket"           // the cluster needs a Kerberos ticket, and none can be read
	ExpiredTicket notice.Code = "ticket-expired"      // the user's has run out
	BadSettings   notice.Code = "hadoop-settings"     // Hadoop's site files or variables cannot be used
)
