#import <Cocoa/Cocoa.h>

@interface ApolloSubmenus : NSObject
@end

@implementation ApolloSubmenus
+ (void)menuGrew:(NSNotification *)note {
	NSMenu *menu = [note object];
	for (NSMenuItem *row in [[menu supermenu] itemArray]) {
		if ([row submenu] == menu) {
			[row setAction:@selector(submenuAction:)];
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
