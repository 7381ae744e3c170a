// Package build identifies a forgewatch binary.
package build

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"runtime/debug"
)

// Version returns the version stamped by the linker or, with none, the one
// that the Go toolchain recorded.
func Version(stamped string) string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// Binary is a program on disk.
type Binary struct {
	Path string
	// ID is the same for copies of one build. It tells builds apart, and is no
	// defence against a forgery.
	ID string
}

// Running identifies this process's binary. Call it early: an upgrade replaces
// the file.
func Running() (Binary, error) {
	path, err := os.Executable()
	if err != nil {
		return Binary{}, fmt.Errorf("find the running program: %w", err)
	}
	return Identify(path)
}

// Identify reads the binary at path, with a checksum that processors compute
// as fast as the file can be read.
func Identify(path string) (Binary, error) {
	file, err := os.Open(path)
	if err != nil {
		return Binary{}, err
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	size, err := io.Copy(sum, file)
	if err != nil {
		return Binary{}, err
	}
	return Binary{Path: path, ID: fmt.Sprintf("%08x-%x", sum.Sum32(), size)}, nil
}
