package notifycenter

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

const (
	framework = "/System/Library/Frameworks/UserNotifications.framework/UserNotifications"
	linkKey   = "link"

	askFor    uint    = 1<<1 | 1<<2           // UNAuthorizationOptionSound, Alert
	presentAs uintptr = 1<<1 | 1<<3 | 1<<4    // UNNotificationPresentationOptionSound, List, Banner
	activity  uint64  = 0xFFFFFF &^ (1 << 20) // NSActivityUserInitiatedAllowingIdleSystemSleep
)

type objcBridge struct{}

func systemBridge() bridge { return objcBridge{} }

func (objcBridge) load() string {
	// Foundation comes with it.
	if _, err := purego.Dlopen(framework, purego.RTLD_GLOBAL|purego.RTLD_LAZY); err != nil {
		return ""
	}
	defer pool()()
	return goString(get(class("NSBundle"), "mainBundle", "bundleIdentifier"))
}

func (objcBridge) setDelegate(d delegate) error {
	defer pool()()
	willPresent := func(_ objc.ID, _ objc.SEL, _, _ objc.ID, done objc.Block) {
		d.guarded(func() { invoke(done, presentAs) })
	}
	didReceive := func(_ objc.ID, _ objc.SEL, _, response objc.ID, done objc.Block) {
		d.guarded(func() {
			defer pool()()
			request := get(response, "notification", "request")
			link := send(get(request, "content", "userInfo"), "objectForKey:", nsString(linkKey))
			d.clicked(goString(get(request, "identifier")), goString(link))
			invoke(done)
		})
	}
	// The center asks respondsToSelector:, so the protocol need not be declared.
	delegateClass, err := objc.RegisterClass("ApolloNotificationDelegate", objc.GetClass("NSObject"), nil, nil, []objc.MethodDef{
		{Cmd: objc.RegisterName("userNotificationCenter:willPresentNotification:withCompletionHandler:"), Fn: willPresent},
		{Cmd: objc.RegisterName("userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:"), Fn: didReceive},
	})
	if err == nil {
		// Never released, since the center holds it weakly.
		send(currentCenter(), "setDelegate:", get(objc.ID(delegateClass), "new"))
	}
	return err
}

func (objcBridge) refuseNap() bool {
	defer pool()()
	token := send(get(class("NSProcessInfo"), "processInfo"), "beginActivityWithOptions:reason:", activity, nsString("Checking watches"))
	return get(token, "retain") != 0 // the activity would end with the token
}

func (objcBridge) settings(reply func(settings)) {
	defer pool()()
	done := objc.NewBlock(func(_ objc.Block, s objc.ID) {
		reply(settings{
			authorization: authorization(get(s, "authorizationStatus")),
			banners:       setting(get(s, "alertSetting")),
			list:          setting(get(s, "notificationCenterSetting")),
		})
	})
	defer done.Release()
	send(currentCenter(), "getNotificationSettingsWithCompletionHandler:", done)
}

func (objcBridge) ask(reply func(refusal error)) {
	defer pool()()
	done := objc.NewBlock(func(_ objc.Block, _ bool, nsError objc.ID) { reply(goError(nsError)) })
	defer done.Release()
	send(currentCenter(), "requestAuthorizationWithOptions:completionHandler:", askFor, done)
}

func (objcBridge) add(n Notification, reply func(refusal error)) {
	defer pool()()
	content := get(class("UNMutableNotificationContent"), "new", "autorelease")
	send(content, "setTitle:", nsString(n.Title))
	send(content, "setBody:", nsString(n.Body))
	send(content, "setSound:", get(class("UNNotificationSound"), "defaultSound"))
	send(content, "setUserInfo:", send(class("NSDictionary"), "dictionaryWithObject:forKey:", nsString(n.Link), nsString(linkKey)))
	const now = objc.ID(0)
	request := send(class("UNNotificationRequest"), "requestWithIdentifier:content:trigger:", nsString(n.Key), content, now)

	done := objc.NewBlock(func(_ objc.Block, nsError objc.ID) { reply(goError(nsError)) })
	defer done.Release()
	send(currentCenter(), "addNotificationRequest:withCompletionHandler:", request, done)
}

// invoke calls a block that macOS made, which objc.Block.Invoke cannot do.
func invoke(block objc.Block, args ...uintptr) {
	// isa, flags with a reserved word, function: see Clang's Block ABI.
	literal := *(**[3]uintptr)(unsafe.Pointer(&block))
	purego.SyscallN(literal[2], append([]uintptr{uintptr(block)}, args...)...)
}

// pool opens an autorelease pool, which belongs to one thread.
func pool() (drain func()) {
	runtime.LockOSThread()
	p := get(class("NSAutoreleasePool"), "new")
	return func() {
		send(p, "drain")
		runtime.UnlockOSThread()
	}
}

func currentCenter() objc.ID {
	return get(class("UNUserNotificationCenter"), "currentNotificationCenter")
}

func class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

func send(to objc.ID, selector string, args ...any) objc.ID {
	return to.Send(objc.RegisterName(selector), args...)
}

// get follows a chain of messages that take no arguments.
func get(from objc.ID, selectors ...string) objc.ID {
	for _, selector := range selectors {
		from = send(from, selector)
	}
	return from
}

func nsString(s string) objc.ID { return send(class("NSString"), "stringWithUTF8String:", s) }

func goError(nsError objc.ID) error {
	if nsError == 0 {
		return nil
	}
	defer pool()()
	return fmt.Errorf("%s %d: %s", goString(get(nsError, "domain")), int(get(nsError, "code")), goString(get(nsError, "localizedDescription")))
}

// goString returns "" for nil.
func goString(s objc.ID) string { return objc.Send[string](s, objc.RegisterName("UTF8String")) }
