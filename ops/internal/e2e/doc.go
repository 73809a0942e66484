// Package e2e holds only tests. They run the built worker and nats-server as
// processes, and check the Helm chart, the Compose stack, the alerts and the
// dashboard with the programs that read them. A test skips if its program is not on PATH.
package e2e
