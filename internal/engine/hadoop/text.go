package hadoop

// This file hands over the text that a round wrote.

import (
	"cmp"
	"io"

	"github.com/gevreg/gevreg/internal/round"
)

// reducers is one for each part of a new data set or, after the first, one for each split's text.
func reducers(info round.Info, data *dataSet) int {
	if info.Header != "" {
		return 1 + len(data.splits)
	}
	return max(info.Parts, 1)
}

func textParts(output string, data *dataSet) (files []string) {
	for split := range data.splits {
		files = append(files, partFile(output, 1+split))
	}
	return files
}

func (e *Engine) deliver(files []string, header string, out round.Output) error {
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
