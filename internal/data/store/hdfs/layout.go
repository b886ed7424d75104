package hdfs

// This file refuses what is not stored as plain replicas.

import (
	"errors"
	"io/fs"
	"regexp"

	"github.com/colinmarc/hdfs/v2"
)

// refusal is something that the client library would get wrong.
type refusal string

func (r refusal) Error() string { return string(r) }

const (
	errCoded refusal = "it uses erasure coding, which gevreg does not support; use a replicated folder, and copy files in or out with hadoop fs -cp"
	// The library cannot show a key server a job's token, and takes only keys of 128 bits.
	errEncrypted refusal = "it is in an encryption zone, which gevreg does not support; use a folder outside it, and copy files in or out with hadoop fs -cp"
)

// ordinary judges a file, or a folder by what new files in it would be. Only a file shows that it is encrypted.
func ordinary(info fs.FileInfo) error {
	status, _ := info.Sys().(*hdfs.FileStatus)
	switch policy := status.GetEcPolicy(); {
	case policy != nil && policy.GetId() != replicationPolicy:
		return errCoded
	case status.GetFileEncryptionInfo() != nil:
		return errEncrypted
	}
	return nil
}

// replicationPolicy is the id of the policy that turns erasure coding off again, within a folder that has it.
const replicationPolicy = 0

// keyFailure matches the library's errors in getting a new file's key, which have no type.
var keyFailure = regexp.MustCompile(`^(kms:|fail to get KMS|not supported C)`)

// create makes an empty file, and leaves none in a folder where it would not be ordinary.
func create(client *hdfs.Client, path string) (*hdfs.FileWriter, error) {
	file, err := client.Create(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok && keyFailure.MatchString(failure.Err.Error()) {
		return nil, errEncrypted
	} else if err != nil {
		return nil, err
	}
	info, err := client.Stat(path)
	if err == nil {
		err = ordinary(info)
	}
	if err != nil {
		_ = client.Remove(path) // the first error says more
		return nil, err
	}
	return file, nil
}
