package hadoop

// This file hands over the text that a round wrote.

import (
	"cmp"
	"io"

	"github.com/gevreg/gevreg/internal/data/store"
	"github.com/gevreg/gevreg/internal/round"
	"github.com/gevreg/gevreg/internal/task"
)

func (e *Engine) deliver(folder string, splits int, header string, out round.Output) error {
	var files []string
	for split := range splits {
		files = append(files, store.Join(folder, task.TextFile(split)))
	}
	if out.Parts != nil {
		return out.Parts(files)
	}
	for i, file := range files {
		part, err := e.Store.At(file).Open(file)
		if err != nil {
			return err
		}
		if i > 0 {
			_, err = io.CopyN(io.Discard, part, int64(len(header)))
		}
		if err == nil {
			_, err = io.Copy(e.whileOpen(out.Stream), part)
		}
		if err := cmp.Or(err, part.Close()); err != nil {
			return err
		}
	}
	return nil
}

// whileOpen cuts a long copy short once the context is done.
func (e *Engine) whileOpen(w io.Writer) io.Writer {
	return writerFunc(func(p []byte) (int, error) {
		if err := e.env.Err(); err != nil {
			return 0, err
		}
		return w.Write(p)
	})
}

type writerFunc func(p []byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }
