// Package exercises is here in its solved form. Each file can take the place of
// its namesake in ../exercises.
package exercises
