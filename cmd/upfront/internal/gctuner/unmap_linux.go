package gctuner

import (
	"debug/elf"

	"golang.org/x/sys/unix"
)

// unmapProgram lets go of the pages of the program's code and constants. The kernel maps those that are used again
// from its cache, and may reclaim the others as it does any file's. Nothing is lost if this fails.
func unmapProgram() {
	program, err := elf.Open("/proc/self/exe")
	if err != nil {
		return
	}
	defer program.Close()
	if program.Type != elf.ET_EXEC {
		// Any other is loaded where the kernel chooses.
		return
	}
	for _, segment := range program.Progs {
		// What can be written may differ from the file.
		if segment.Type == elf.PT_LOAD && segment.Flags&elf.PF_W == 0 {
			start, length := wholePages(uintptr(segment.Vaddr), uintptr(segment.Filesz))
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, length, unix.MADV_DONTNEED)
		}
	}
}

// wholePages leaves out a page at either end that the segment may share with another.
func wholePages(address, size uintptr) (start, length uintptr) {
	page := uintptr(unix.Getpagesize())
	start, end := (address+page-1)/page*page, (address+size)/page*page
	return start, max(start, end) - start
}
