package notifiers

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/mail"
	"net/textproto"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"apollobar/internal/mac/network"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

const (
	// emailLimit and subjectLimit, in characters, are our own.
	emailLimit   = 20_000
	subjectLimit = 200

	submissionPort = 587
	tlsPort        = 465

	smtpLoginNeeded = 530
)

// email submits a plain-text mail to an SMTP server.
type email struct {
	To       string `yaml:"to" label:"Send to" example:"me@example.com" is:"required"`
	Server   string `yaml:"server" label:"Outgoing mail server" example:"smtp.example.com:587" help:"Your mail provider calls it the SMTP server." is:"required,address"`
	Password string `yaml:"password" label:"Password" example:"app password" help:"iCloud and Gmail need an app-specific password." is:"secret"`
	User     string `yaml:"user" label:"User name" example:"me@example.com" help:"If it is not the sender's address." is:"rare"`
	From     string `yaml:"from" label:"Send from" example:"me@example.com" help:"If it is not the user name or the recipient." is:"rare"`
}

func (*email) about() About {
	return About{
		Title: "Email", Name: "email", Summary: "A plain mail, sent through your own mail account.",
		lookFor: "Look in the inbox, and among the junk mail.",
	}
}

// mailServer is where, and how privately, a mail is handed over.
type mailServer struct {
	host string
	port int
	// tlsFirst is TLS from the first byte. Otherwise it is by STARTTLS, which only a local server may lack.
	tlsFirst, local bool
	// roots is nil for the system's.
	roots *x509.CertPool
}

func (e *email) server() (mailServer, error) {
	address := strings.TrimSpace(e.Server)
	if address == "" {
		return mailServer{}, problem.Of("server", "server is missing; give your provider's SMTP server, such as smtp.example.com:587")
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port, _ = net.SplitHostPort(address + ":" + strconv.Itoa(submissionPort))
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 || host == "" || strings.ContainsAny(host, "/@ ") {
		return mailServer{}, problem.Of("server", "server is not a host and a port; write it like smtp.example.com:587")
	}
	local := strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
	return mailServer{host: host, port: int(number), tlsFirst: number == tlsPort, local: local}, nil
}

// sender is from, or else the user if that is an address, or else the recipient.
func (e *email) sender() (*mail.Address, error) {
	if _, err := mail.ParseAddress(e.User); err == nil {
		return mail.ParseAddress(cmp.Or(e.From, e.User))
	}
	return mail.ParseAddress(cmp.Or(e.From, e.To))
}

func (e *email) Validate() error {
	if strings.TrimSpace(e.To) == "" {
		return problem.Of("to", "to is missing; give an address, such as me@example.com")
	}
	if _, err := mail.ParseAddress(e.To); err != nil {
		return problem.Of("to", "to is not one email address; write it like me@example.com, and make one channel for each")
	}
	if _, err := e.sender(); err != nil {
		return problem.Of("from", "from is not an email address; write it like me@example.com")
	}
	if e.User != "" && e.Password == "" {
		return problem.Of("password", "there is a user but no password; give both, or neither")
	}
	_, err := e.server()
	return err
}

func (e *email) Send(ctx context.Context, m Message) Result {
	server, err := e.server()
	if err != nil {
		return failed(NoRC, "%v", err)
	}
	return e.submit(ctx, server, m)
}

func (e *email) submit(ctx context.Context, server mailServer, m Message) Result {
	from, err := e.sender()
	if err != nil {
		return failed(NoRC, "%v", e.Validate())
	}
	letter, err := e.letter(from, m)
	if err != nil {
		return failed(NoRC, "cannot address the mail; check the channel's to and from")
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	options := server.options(ctx)
	if e.Password != "" {
		options = append(options, gomail.WithUsername(cmp.Or(e.User, from.Address)), gomail.WithPassword(e.Password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin))
	}
	client, err := gomail.NewClient(server.host, options...)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, letter)
	}
	if letter.IsDelivered() { // whatever became of the goodbye
		return sent(250, Accepted)
	}
	return e.explain(ctx, err)
}

func (e *email) letter(from *mail.Address, m Message) (*gomail.Msg, error) {
	m = m.fit(func(m Message) bool { return characters(m.text()) <= emailLimit })
	letter := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	// A reader would decode =?…?= in a subject, so an invisible space breaks it up.
	subject := plain.Line(m.withTitleCut(subjectLimit).Title, subjectLimit+len(RepeatLabel))
	letter.Subject(strings.ReplaceAll(subject, "=?", "=\u200b?"))
	body := m.text()
	if subject == m.Title { // which then needs no repeating
		body = cmp.Or(m.details(), body)
	}
	letter.SetBodyString(gomail.TypeTextPlain, body)
	// The same on every attempt, which lets a mailbox drop a repeat.
	letter.SetMessageIDWithValue(m.Key + ".apollo-bar" + from.Address[strings.LastIndexByte(from.Address, '@'):])
	letter.SetGenHeader("Auto-Submitted", "auto-generated")
	letter.FromMailAddress(&mail.Address{Name: cmp.Or(from.Name, appName), Address: from.Address})
	return letter, letter.To(e.To)
}

func (s mailServer) options(ctx context.Context) []gomail.Option {
	config := &tls.Config{ServerName: s.host, RootCAs: s.roots}
	policy, dial := gomail.TLSMandatory, new(net.Dialer).DialContext
	if s.tlsFirst {
		policy, dial = gomail.NoTLS, (&tls.Dialer{Config: config}).DialContext
	} else if s.local {
		policy = gomail.TLSOpportunistic
	}
	return []gomail.Option{
		gomail.WithPort(s.port), gomail.WithTLSPolicy(policy), gomail.WithTLSConfig(config), gomail.WithoutNoop(), gomail.WithoutRset(),
		// go-mail heeds a context only while it dials, so ours ends the connection instead of its timeout.
		gomail.WithTimeout(24 * time.Hour),
		gomail.WithDialContextFunc(func(_ context.Context, protocol, address string) (net.Conn, error) {
			conn, err := dial(ctx, protocol, address)
			if err == nil {
				context.AfterFunc(ctx, func() { conn.Close() })
			}
			return conn, err
		}),
	}
}

// explain takes a mail to be in doubt only if it was written whole and then got no answer.
func (e *email) explain(ctx context.Context, err error) Result {
	said := func(words string) string {
		if repeats(words, e.Password) {
			return ""
		}
		return plain.Aside(words)
	}
	if refusal, ok := errors.AsType[*gomail.SendError](err); ok {
		switch code := refusal.ErrorCode(); {
		case code == 0 && refusal.Reason == gomail.ErrSMTPDataClose:
			return unknown(NoRC, "no answer to the mail (%s); check whether it arrived", networkCause(ctx, err))
		case code == smtpLoginNeeded:
			return failed(code, "the mail server wants a login (%d); give the channel a password", code)
		case refusal.IsTemp():
			return failed(code, "the mail server cannot take the mail now%s; if it goes on, check the server", said(refusal.Error()))
		case code != 0:
			return failed(code, "the mail server refused the mail%s; check the channel's to and from", said(refusal.Error()))
		}
	}
	// go-mail gives the failures before the mail no types.
	reply, answered := errors.AsType[*textproto.Error](err)
	switch login := strings.Contains(err.Error(), "AUTH"); {
	case answered && login:
		return failed(reply.Code, "the mail server refused the login%s; check the channel's user and password, which may have to be an app-specific one", said(reply.Msg))
	case answered:
		return failed(reply.Code, "the mail server refused the connection%s; check the channel's server", said(reply.Msg))
	case strings.Contains(err.Error(), "does not support STARTTLS"):
		return failed(NoRC, "the mail server offers no encryption, so nothing was sent; use its port for STARTTLS or TLS, usually 587 or 465")
	case strings.Contains(err.Error(), "not support SMTP AUTH"), errors.Is(err, gomail.ErrNoSupportedAuthDiscovered):
		return failed(NoRC, "the mail server takes no login by password here; check the port, or remove the channel's password")
	}
	return failed(NoRC, "cannot reach the mail server (%s); %s", networkCause(ctx, err), cmp.Or(network.LocalCure(err), "check the network and the channel's server"))
}
