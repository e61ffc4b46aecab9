// Builds a menu by the calls that systray makes, and prints the action of each
// row: first as systray leaves it, then with mendSubmenus.
#import "../submenu_darwin.m"

@interface Owner : NSObject
@end

@implementation Owner
- (void)menuHandler:(id)sender {}
@end

static Owner *owner;

static NSMenuItem *add(NSMenu *menu, NSMenuItem *parent) {
	if (parent != nil) {
		if (![parent hasSubmenu]) {
			NSMenu *submenu = [[NSMenu alloc] init];
			[submenu setAutoenablesItems:NO];
			[parent setSubmenu:submenu];
			[parent setAction:@selector(menuHandler:)]; // as AppKit is reported to leave it
		}
		menu = [parent submenu];
	}
	NSMenuItem *row = (NSMenuItem *)[menu addItemWithTitle:@"row" action:@selector(menuHandler:) keyEquivalent:@""];
	[row setTarget:owner];
	return row;
}

static void build(const char *when) {
	NSMenu *menu = [[NSMenu alloc] init];
	[menu setAutoenablesItems:NO];
	NSMenuItem *quit = add(menu, nil), *retired = add(menu, nil), *watch = add(menu, retired), *revive = add(menu, watch);
	[watch setTarget:owner]; // as after a new label
	[[watch target] performSelector:[watch action] withObject:watch]; // aborts if the target lacks it
	printf("%s %s %s %s %s\n", when, sel_getName([quit action]), sel_getName([retired action]), sel_getName([watch action]), sel_getName([revive action]));
}

int main(void) {
	[NSAutoreleasePool new];
	[NSApplication sharedApplication];
	owner = [Owner new];
	[NSApp setDelegate:(id)owner];
	build("before");
	mendSubmenus();
	build("after");
	return 0;
}
