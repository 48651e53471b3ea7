// Package exercises has a file for each lesson, with a TODO in it, and a test
// that fails until that is done. They are built only with a tag:
//
//	go test -tags exercise ./docs/lessons/exercises -run Lesson1
package exercises
