// Package e2e tests pagedrain as its users meet it: as a process, with a real Chrome and a real database,
// on shops that the tests serve on loopback.
package e2e
