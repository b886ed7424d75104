package site

// This file finds the daemons and the file systems that the settings name.

import (
	"cmp"
	"net"
	"path"
	"strings"

	"github.com/gevreg/gevreg/internal/data/store"
)

const nameNodePort = "8020"

// DefaultFS is the file system of paths that name none.
func (s *Site) DefaultFS() string {
	server, _ := store.Cut(s.Get("fs.defaultFS"))
	return cmp.Or(server, "file://")
}

// Service drops the default port from a name service, where Hadoop allows it. A host is unchanged.
func (s *Site) Service(authority string) string {
	if name := strings.TrimSuffix(authority, ":"+nameNodePort); s.Get("dfs.ha.namenodes."+name) != "" {
		return name
	}
	return authority
}

// NameNodes returns the addresses of a name service, or of one host.
func (s *Site) NameNodes(authority string) (addresses []string) {
	service := s.Service(authority)
	for _, id := range s.List("dfs.ha.namenodes." + service) {
		if address := s.Get("dfs.namenode.rpc-address." + service + "." + id); address != "" {
			addresses = append(addresses, withPort(address, nameNodePort))
		}
	}
	if addresses == nil {
		return []string{withPort(cmp.Or(s.Get("dfs.namenode.rpc-address."+service), service), nameNodePort)}
	}
	return addresses
}

// Mounted gives the address to which a viewfs mount table links a path, or "" if it has no link.
func (s *Site) Mounted(table, name string) string {
	prefix := "fs.viewfs.mounttable." + cmp.Or(table, s.Get("fs.viewfs.mounttable.default.name.key"), "default")
	name = path.Join("/", name)
	for point := name; point != "/"; point = path.Dir(point) {
		if target := cmp.Or(s.Get(prefix+".link."+point), s.Get(prefix+".link."+point+"/")); target != "" {
			return store.Join(target, name[len(point):])
		}
	}
	if target := cmp.Or(s.Get(prefix+".linkMergeSlash"), s.Get(prefix+".linkFallback")); target != "" {
		return store.Join(target, name)
	}
	return ""
}

// ResourceManagers returns the addresses to which jobs are submitted.
func (s *Site) ResourceManagers() (addresses []string) {
	address := func(suffix string) string {
		return withPort(cmp.Or(s.Get("yarn.resourcemanager.address"+suffix), s.Get("yarn.resourcemanager.hostname"+suffix), "0.0.0.0"), "8032")
	}
	if !s.Is("yarn.resourcemanager.ha.enabled") {
		return []string{address("")}
	}
	for _, id := range s.List("yarn.resourcemanager.ha.rm-ids") {
		addresses = append(addresses, address("."+id))
	}
	return addresses
}

func withPort(address, port string) string {
	if _, _, err := net.SplitHostPort(address); err == nil {
		return address
	}
	return address + ":" + port
}
