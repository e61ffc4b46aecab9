#import <Cocoa/Cocoa.h>
#import <objc/runtime.h>

static void doNothing(id self, SEL action, id sender) {}

@interface ApolloSubmenus : NSObject
@end

@implementation ApolloSubmenus
+ (void)menuGrew:(NSNotification *)note {
	NSMenu *menu = [note object];
	for (NSMenuItem *row in [[menu supermenu] itemArray]) {
		if ([row submenu] == menu) {
			[row setAction:@selector(submenuAction:)];
			// systray makes the app's delegate the target at each new label, and it lacks this action.
			class_addMethod(object_getClass([NSApp delegate]), @selector(submenuAction:), (IMP)doNothing, "v@:@");
		}
	}
}
@end

void mendSubmenus(void) {
	[[NSNotificationCenter defaultCenter] addObserver:[ApolloSubmenus class]
	                                         selector:@selector(menuGrew:)
	                                             name:NSMenuDidAddItemNotification
	                                           object:nil];
}
