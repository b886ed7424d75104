package local

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages advises the kernel about memory that has not been touched yet. Faults
// on small pages cost as much as parsing. The Go heap is mapped in whole huge pages.
func preferHugePages(cells []byte) {
	const mask = 2<<20 - 1
	start := uintptr(unsafe.Pointer(unsafe.SliceData(cells)))
	end := (start + uintptr(len(cells)) + mask) &^ mask
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, start&^mask, end-start&^mask, unix.MADV_HUGEPAGE) // it is only advice
}
