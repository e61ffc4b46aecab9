package notifycenter

// bridge is UNUserNotificationCenter. A reply comes at most once, on any thread.
type bridge interface {
	// load returns the identifier of the process's bundle, or "" if it has none
	// or the framework is missing. No other method is safe without one.
	load() string
	setDelegate(d delegate) error
	// refuseNap keeps timers on time for the life of the process. The Mac may still sleep.
	refuseNap() (ok bool)
	settings(reply func(settings))
	// ask raises the prompt, and replies once the person has answered, or at once
	// if macOS will not ask. The answer itself is in the settings.
	ask(reply func(refusal error))
	add(n Notification, reply func(refusal error))
}

// delegate is what the bridge does when macOS calls it.
type delegate struct {
	// guarded runs the whole of each callback.
	guarded func(callback func())
	clicked func(key, link string)
}

// settings is the part of UNNotificationSettings that decides what is seen.
type settings struct {
	authorization authorization
	banners, list setting
}

// authorization is UNAuthorizationStatus.
type authorization int

const (
	undecided authorization = iota
	denied
	authorized
	provisional
)

// setting is UNNotificationSetting.
type setting int

const (
	unsupported setting = iota
	disabled
	enabled
)
