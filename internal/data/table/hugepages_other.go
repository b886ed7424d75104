//go:build !linux

package table

func preferHugePages([]float64) {}
