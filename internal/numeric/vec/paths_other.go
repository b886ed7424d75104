//go:build !amd64

package vec

func vectorPaths() []*Path { return nil }
