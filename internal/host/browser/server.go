package browser

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"
)

// server gives out the files of one folder, on loopback.
type server struct {
	url  *url.URL
	root *os.Root // refuses any path that leaves the folder, through a link too
	http http.Server
}

func serve(dir string) (*server, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	s := &server{url: &url.URL{Scheme: "http", Host: listener.Addr().String(), Path: "/"}, root: root}
	s.http.Handler, s.http.ReadHeaderTimeout = s, time.Minute
	go func() { _ = s.http.Serve(listener) }() // ends with close
	return s, nil
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A site in the user's own browser could otherwise point a name of its own at this port.
	if r.Host != s.url.Host {
		http.Error(w, "unknown host", http.StatusMisdirectedRequest)
		return
	}
	name := strings.TrimPrefix(path.Clean("/"+r.URL.Path), "/")
	if strings.HasSuffix(r.URL.Path, "/") {
		name = path.Join(name, "index.html")
	}
	info, err := s.root.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		http.NotFound(w, r)
		return
	}
	file, err := s.root.Open(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer func() { _ = file.Close() }()
	if path.Ext(name) == ".cjs" {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	}
	w.Header().Set("Cache-Control", "max-age=86400") // the cache lasts no longer than the host
	http.ServeContent(w, r, name, time.Time{}, file)
}

func (s *server) close() error { return errors.Join(s.http.Close(), s.root.Close()) }
