// Package test checks gevreg on the Docker cluster, as a user would: through
// scripts/cluster, against real daemons. Run it with scripts/cluster test.
package test
