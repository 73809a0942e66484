package worker

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"
)

// Secret is a setting that is never printed.
type Secret string

// Format hides the secret from every verb of fmt, and so from logs.
func (Secret) Format(state fmt.State, _ rune) { fmt.Fprint(state, "(secret)") }

// MarshalText hides the secret from encoders.
func (s Secret) MarshalText() ([]byte, error) { return fmt.Append(nil, s), nil }

// UnmarshalText drops the line end that a secret made from a file often keeps.
func (s *Secret) UnmarshalText(text []byte) error {
	*s = Secret(bytes.TrimRight(text, "\r\n"))
	return nil
}

// Credentials say who a worker or a command is to NATS. The embedded server asks
// the same of its own clients. docs/security.md describes them.
type Credentials struct {
	User     string `envconfig:"READLEVEL_NATS_USER"`
	Password Secret `envconfig:"READLEVEL_NATS_PASSWORD"`
	Token    Secret `envconfig:"READLEVEL_NATS_TOKEN"`

	// The rest are paths. The files are read again at each reconnection.
	CredsFile string `envconfig:"READLEVEL_NATS_CREDS"`
	NKeyFile  string `envconfig:"READLEVEL_NATS_NKEY"`
	CAFile    string `envconfig:"READLEVEL_NATS_CA"`
	CertFile  string `envconfig:"READLEVEL_NATS_CERT"`
	KeyFile   string `envconfig:"READLEVEL_NATS_KEY"`
}

// logins counts the ways to log in that are set.
func (c *Credentials) logins() (count int) {
	for _, login := range []string{c.User, string(c.Token), c.CredsFile, c.NKeyFile} {
		if login != "" {
			count++
		}
	}
	return count
}

func (c *Credentials) validate() error {
	switch {
	case c.logins() > 1:
		return errors.New("set only one of READLEVEL_NATS_USER, READLEVEL_NATS_TOKEN, READLEVEL_NATS_CREDS and READLEVEL_NATS_NKEY")
	case (c.User == "") != (c.Password == ""):
		return errors.New("READLEVEL_NATS_USER and READLEVEL_NATS_PASSWORD go together; set both")
	case (c.CertFile == "") != (c.KeyFile == ""):
		return errors.New("READLEVEL_NATS_CERT and READLEVEL_NATS_KEY go together; set both")
	}
	return nil
}

// options returns what a connection needs. It tries each file now, so that an
// error can name the setting.
func (c *Credentials) options() ([]nats.Option, error) {
	options := []nats.Option{nats.UserInfo(c.User, string(c.Password)), nats.Token(string(c.Token))}
	for _, file := range []struct {
		path, setting, holds string
		option               nats.Option
	}{
		{c.CredsFile, "READLEVEL_NATS_CREDS", "a user's JWT and seed", withSeed(c.CredsFile, nats.UserCredentials(c.CredsFile))},
		{c.NKeyFile, "READLEVEL_NATS_NKEY", "a user's NKey seed", withSeed(c.NKeyFile, c.nkey)},
		{c.CAFile, "READLEVEL_NATS_CA", "PEM certificates", nats.RootCAs(c.CAFile)},
		{c.CertFile, "READLEVEL_NATS_CERT", "a PEM certificate whose key is in READLEVEL_NATS_KEY", nats.ClientCert(c.CertFile, c.KeyFile)},
	} {
		if file.path == "" {
			continue
		}
		if err := file.option(&nats.Options{}); err != nil {
			return nil, unusable(file.setting, file.holds, err)
		}
		options = append(options, file.option)
	}
	return options, nil
}

// unusable returns the error for a file. It leaves the path out, since that may be the secret itself, set by mistake.
func unusable(setting, holds string, err error) error {
	cause := errors.New("it holds something else")
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		cause = pathErr.Err
	}
	return fmt.Errorf("%s must be the path of a file with %s (%w)", setting, holds, cause)
}

// withSeed fails at once where nats.go would fail only when the server asks.
func withSeed(path string, option nats.Option) nats.Option {
	return func(options *nats.Options) error {
		contents, err := os.ReadFile(path)
		if err == nil {
			_, err = nkeys.ParseDecoratedUserNKey(contents)
		}
		if err != nil {
			return err
		}
		return option(options)
	}
}

func (c *Credentials) nkey(options *nats.Options) error {
	option, err := nats.NkeyOptionFromSeed(c.NKeyFile)
	if err != nil {
		return err
	}
	return option(options)
}

// requireAuth makes a server require these credentials, and reports whether there
// are any. Its certificate is CertFile, and those of its clients must come from CAFile.
func (c *Credentials) requireAuth(options *server.Options) (authenticated bool, err error) {
	if _, err := c.options(); err != nil {
		return false, err
	}
	switch {
	case c.CredsFile != "":
		return false, errors.New("the embedded server cannot check READLEVEL_NATS_CREDS; set READLEVEL_NATS_URL to the server that issued them")
	case c.CAFile != "" && c.CertFile == "":
		return false, errors.New("with READLEVEL_NATS_CA, the embedded server needs READLEVEL_NATS_CERT and READLEVEL_NATS_KEY too")
	case c.NKeyFile != "":
		var client nats.Options
		err = c.nkey(&client)
		options.Nkeys = []*server.NkeyUser{{Nkey: client.Nkey}}
	}
	options.Username, options.Password, options.Authorization = c.User, string(c.Password), string(c.Token)
	if c.CertFile != "" && err == nil {
		options.TLS, options.TLSVerify = true, c.CAFile != ""
		options.TLSConfig, err = server.GenTLSConfig(&server.TLSConfigOpts{CertFile: c.CertFile, KeyFile: c.KeyFile, CaFile: c.CAFile, Verify: options.TLSVerify})
	}
	return c.logins() > 0 || options.TLSVerify, err
}
