package fetch

import (
	"cmp"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"apollobar/internal/mac/network"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/source/body"
)

// Error is why a page could not be had. It never holds an address's credentials or query.
type Error struct {
	*problem.Problem
	// Unreachable is the remote host that could not be reached, perhaps only because this machine is offline.
	Unreachable string
	// RetryAfter is the wait that the server asked for.
	RetryAfter time.Duration
}

// Errorf makes an Error as problem.Errorf makes a Problem.
func Errorf(class, format string, args ...any) *Error {
	return &Error{Problem: problem.Errorf(class, format, args...)}
}

func (e *Error) Unwrap() error { return e.Problem }

// reaching makes e a failure to reach u.
func (e *Error) reaching(u *url.URL) *Error {
	if isRemote(u) {
		e.Unreachable = hostname(u)
	}
	return e
}

// NoSuchHost is the error of a failed DNS lookup.
func NoSuchHost(u *url.URL, reason string) *Error {
	return Errorf("dns", "cannot look up %s (%s); check the address and the network", u.Hostname(), reason).reaching(u)
}

// NoConnection is the error of a failed attempt to connect.
func NoConnection(u *url.URL, reason string) *Error {
	return Errorf("connect", "cannot connect to %s (%s); check the address and the network", u.Host, reason).reaching(u)
}

// NoTrust is the error of a failed TLS handshake.
func NoTrust(u *url.URL, reason string) *Error {
	return Errorf("tls", "no secure connection to %s (%s); see whether a browser opens it", u.Host, reason).reaching(u)
}

// NoAnswer is the error of a connection that brought no proper answer.
func NoAnswer(u *url.URL, reason string) *Error {
	return Errorf("no answer", "%s gave no proper answer (%s); see whether a browser opens it", u.Host, reason)
}

// Incomplete is the error of a body that was cut short or cannot be unpacked.
func Incomplete(u *url.URL, reason string) *Error {
	return Errorf("incomplete", "the page from %s arrived incomplete (%s); if that lasts, see whether a browser opens it", u.Host, reason)
}

// TooLarge is the error of a page past body.Limit.
func TooLarge() *Error {
	return Errorf("too large", "the page is over the limit of 16 MiB; watch a smaller page, or cut it down with a {run} command")
}

// TooManyRedirects is the error of a request past MaxRedirects.
func TooManyRedirects(asked *url.URL) *Error {
	return Errorf("redirects", "%s is over the limit of %d redirects; watch the address that a browser ends at", asked.Host, MaxRedirects)
}

// BadRedirect is the error of a redirect from u that cannot be followed.
func BadRedirect(u *url.URL) *Error {
	return Errorf("redirects", "%s redirects to something that is not a web address; watch the address that a browser ends at", u.Host)
}

// SignedOut is the error of a watch whose sign-in no longer opens its page.
func SignedOut(asked *url.URL, sign string) *Error {
	return Errorf(SignedOutClass, "the sign-in to %s has ended (%s); sign in again with: %s", asked.Host, sign, SignInCommand(asked))
}

// SignedOutClass is the class of each error that signing in again would cure.
const SignedOutClass = "signed out"

// SignInCommand is the one that signs in to u's site.
func SignInCommand(u *url.URL) string {
	return "apollo-watch sign-in " + strings.TrimPrefix(u.Scheme+"://", "https://") + u.Host
}

// Portal returns an error if answer came from a network's sign-in portal in place of asked.
func Portal(asked *url.URL, answer *Response) error {
	if answer.Status == http.StatusNetworkAuthenticationRequired || isRemote(asked) && !isRemote(answer.URL) {
		return Errorf("portal", "the local network answered in place of %s; sign in to the network in a browser", asked.Host).reaching(asked)
	}
	return nil
}

// connectError explains a request that never had a connection.
func connectError(u *url.URL, err error) *Error {
	op, isOp := errors.AsType[*net.OpError](err)
	why, atProxy := reason(err), isOp && op.Op == "proxyconnect"
	if atProxy {
		why = "its proxy: " + reason(op.Err)
	}
	if cure := cmp.Or(network.LocalCure(err), network.ProxyCure(err)); cure != "" {
		return Errorf("connect", "cannot connect to %s (%s); %s", u.Host, why, cure).reaching(u)
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return NoSuchHost(u, dns.Err)
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return NoTrust(u, strings.TrimPrefix(reason(certificate.Err), "x509: "))
	}
	if strings.Contains(strings.ToLower(err.Error()), "tls") && (!isOp || op.Op != "dial") {
		return NoTrust(u, strings.TrimPrefix(reason(err), "tls: "))
	}
	return NoConnection(u, why)
}

func bodyError(u *url.URL, err error) error {
	if _, explained := errors.AsType[*Error](err); explained || err == nil {
		return err
	}
	if errors.Is(err, body.ErrTooLarge) {
		return TooLarge()
	}
	return Incomplete(u, reason(err))
}

// reason is the heart of a network error, without the ports that differ each time.
func reason(err error) string {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error()
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "the connection closed early"
	}
	// What follows a quotation mark is the server's bytes, which may echo the request.
	text, _, _ := strings.Cut(err.Error(), `"`)
	return plain.Line(plain.Redact(text), 200)
}
