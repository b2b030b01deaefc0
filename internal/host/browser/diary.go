package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// How much of each list a failure shows.
const (
	diaryLines = 20
	lineBytes  = 300
)

// importGrace is the time for a module to be compiled, between its last byte and its first line.
// Nothing in a page can watch an import(), so it is the one load that is waited for from outside.
const importGrace = 30 * time.Millisecond

// diary keeps what a tab has printed and requested during one run.
type diary struct {
	// crashed ends if the tab's process dies.
	crashed context.Context
	crash   context.CancelFunc

	mu       sync.Mutex
	console  []string
	failed   []string
	pending  map[network.RequestID]*network.EventRequestWillBeSent
	origins  map[string]bool // of the documents, which may have stored something
	visits   int             // documents that the tab has shown
	imported bool            // since the last awaitImports
}

func newDiary() *diary {
	d := &diary{pending: map[network.RequestID]*network.EventRequestWillBeSent{}, origins: map[string]bool{}}
	d.crashed, d.crash = context.WithCancel(context.Background())
	return d
}

// reset returns the origins that it forgets.
func (d *diary) reset() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	origins := slices.Collect(maps.Keys(d.origins))
	clear(d.origins)
	clear(d.pending)
	d.console, d.failed, d.imported = nil, nil, false
	return origins
}

func (d *diary) note(event any) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventConsoleAPICalled:
		d.console = appendLine(d.console, describeCall(e))
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" && e.Entry.Source != "network" {
			d.console = appendLine(d.console, "error: "+e.Entry.Text)
		}
	case *network.EventRequestWillBeSent:
		d.pending[e.RequestID] = e
		d.imported = d.imported || isImport(e)
	case *network.EventResponseReceived:
		if e.Response.Status >= 400 {
			d.end(e.RequestID, fmt.Sprintf("%d %s", e.Response.Status, e.Response.StatusText))
		}
	case *network.EventLoadingFailed:
		d.end(e.RequestID, e.ErrorText)
	case *network.EventLoadingFinished:
		delete(d.pending, e.RequestID)
	case *cdppage.EventFrameNavigated:
		if strings.HasPrefix(e.Frame.SecurityOrigin, "http") {
			d.origins[e.Frame.SecurityOrigin] = true
		}
		if e.Frame.ParentID == "" {
			d.visits++
		}
	case *inspector.EventTargetCrashed:
		d.crash()
	}
}

// isImport passes over workers, whose requests have no loader and end out of the tab's sight.
func isImport(e *network.EventRequestWillBeSent) bool {
	return e.Type == network.ResourceTypeScript && e.LoaderID != "" && e.Initiator != nil && e.Initiator.Type == network.InitiatorTypeScript
}

func (d *diary) end(id network.RequestID, why string) {
	if e := d.pending[id]; e != nil && !strings.HasSuffix(e.Request.URL, "/favicon.ico") {
		d.failed = appendLine(d.failed, e.Request.URL+": "+why)
	}
	delete(d.pending, id)
}

func (d *diary) documents() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.visits
}

// awaitImports waits, until the deadline at most, for modules that scripts have asked for, and
// reports whether there were any.
func (d *diary) awaitImports(ctx context.Context, deadline time.Time) (waited bool) {
	for ctx.Err() == nil && time.Now().Before(deadline) && d.importing() {
		time.Sleep(importGrace)
		waited = true
	}
	return waited
}

// importing reports whether an import has been under way since it was last called.
func (d *diary) importing() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	was := d.imported
	d.imported = slices.ContainsFunc(slices.Collect(maps.Values(d.pending)), isImport)
	return was
}

// describe returns the lists that are not empty, under their headings.
func (d *diary) describe(withPending bool) (lines []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var pending []string
	for _, e := range d.pending {
		if withPending && !strings.HasSuffix(e.Request.URL, "/favicon.ico") {
			pending = appendLine(pending, e.Request.URL)
		}
	}
	add := func(heading string, list []string) {
		if len(list) > 0 {
			lines = append(lines, heading+":\n  "+strings.Join(list, "\n  "))
		}
	}
	add("console", d.console)
	add("failed requests", slices.Sorted(slices.Values(d.failed)))
	add("unfinished requests", slices.Sorted(slices.Values(pending)))
	return lines
}

// appendLine keeps the last lines, and the start of each.
func appendLine(lines []string, line string) []string {
	if len(line) > lineBytes {
		line = strings.ToValidUTF8(line[:lineBytes], "") + " ..."
	}
	return append(lines[max(0, len(lines)+1-diaryLines):], strings.ReplaceAll(line, "\n", "\n  "))
}

func describeCall(e *runtime.EventConsoleAPICalled) string {
	words := []string{string(e.Type) + ":"}
	for _, arg := range e.Args {
		text := arg.Description
		if json.Unmarshal(arg.Value, &text) != nil && text == "" {
			text = string(arg.Value)
		}
		words = append(words, text)
	}
	return strings.Join(words, " ")
}

func describeException(e *runtime.ExceptionDetails) string {
	if e.Exception != nil && e.Exception.Description != "" {
		return e.Exception.Description
	}
	return e.Text
}

// printable keeps what a page wrote from commanding a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
