// Package amh is adaptive Metropolis-Hastings for any log density.
//
// A [Chain] tunes itself during its warm-up and is an ordinary Markov chain
// afterwards. It does best when it starts near the mode with a rough covariance,
// such as the inverse Hessian there.
package amh
