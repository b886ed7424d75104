// Client tries gevreg's HDFS client on the cluster, from the edge node or as a Streaming mapper.
//
//	client FILE [COPY]
//
// It reads a file from its start, and then by jumps from several goroutines, which must agree.
// It writes a copy, which in a task goes in the task's output, and prints the file's hash.
package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"sync"

	"github.com/gevreg/gevreg/internal/data/store/hdfs"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	system, target := hdfs.New(), os.Args[len(os.Args)-1]
	if folder := os.Getenv("mapreduce_task_output_dir"); folder != "" {
		_, err := io.Copy(io.Discard, os.Stdin)
		check(cmp.Or(err, system.MkdirAll(folder, 0o777)))
		target = folder + "/copy-" + os.Getenv("mapreduce_task_partition")
	}
	file, err := system.Open(os.Args[1])
	check(err)
	whole, err := io.ReadAll(file)
	check(err)

	var readers sync.WaitGroup
	for i := range 4 {
		readers.Go(func() { jump(file.(io.ReaderAt), whole, rand.New(rand.NewPCG(1, uint64(i)))) })
	}
	readers.Wait()
	_, err = file.(io.Seeker).Seek(-1000, io.SeekEnd)
	check(err)
	if tail, err := io.ReadAll(file); err != nil || !bytes.Equal(tail, whole[len(whole)-1000:]) {
		log.Fatal("the last bytes differ: ", err)
	}
	check(file.Close())
	check(system.Create(target, func(w io.Writer) error { _, err := w.Write(whole); return err }))
	fmt.Printf("%x\n", sha256.Sum256(whole))
}

// jump reads near the starts of blocks of 1 MiB, where an offset in a block is easily taken for one in the file.
func jump(file io.ReaderAt, whole []byte, random *rand.Rand) {
	for range 40 {
		offset := max(random.IntN(len(whole)>>20+1)<<20+random.IntN(200_000)-1000, 0)
		got := make([]byte, 1+random.IntN(3000))
		n, err := file.ReadAt(got, int64(offset))
		want := whole[min(offset, len(whole)):min(offset+len(got), len(whole))]
		if !bytes.Equal(got[:n], want) || err != nil && (n == len(got) || !errors.Is(err, io.EOF)) {
			log.Fatalf("%d bytes at %d differ: %v", len(got), offset, err)
		}
	}
}
