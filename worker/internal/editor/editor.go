// Package editor serves the page on which a writer sees a draft's levels while
// typing. The page gets them from the HTTP API. It imports no package of this module.
package editor

import (
	"embed"
	"net/http"
)

//go:embed page
var page embed.FS

// New returns the handler of "/" and of all under "/editor/". It answers at
// localhost, at IP addresses and at the names in hosts.
func New(hosts ...string) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, page, "page/index.html")
	})
	routes.HandleFunc("GET /editor/{asset}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, page, "page/"+r.PathValue("asset"))
	})
	return guard(routes, hosts)
}
