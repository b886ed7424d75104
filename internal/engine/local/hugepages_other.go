//go:build !linux

package local

func preferHugePages([]byte) {}
