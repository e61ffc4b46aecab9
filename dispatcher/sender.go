package dispatcher

import "apollobar/internal/sender"

// RunIfSender must come first in the main function of a program that delivers news.
// Each send is made by a copy of the running program, so that it survives a crash. In
// such a copy RunIfSender makes the send and exits; otherwise it returns at once.
func RunIfSender() { sender.Main() }
