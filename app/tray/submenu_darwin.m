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
			// systray makes itself the target at each new label, and lacks this action.
			class_addMethod([[row target] class], @selector(submenuAction:), (IMP)doNothing, "v@:@");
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
