// Package verify runs a world under many host schedules, checks that it does the same under all of
// them, and says where and why if it does not. It returns a [Report] and prints nothing.
//
// Make a [Subject] with [New] or [Open], and give it to [Run], [Fuzz] or [Play]. An error means that
// the question could not be asked, such as for a bad scenario or a missing golden file; a fault in
// the world is a [Finding]. In a test, package replaytest is shorter.
package verify
