/** Connections, sessions, producers and consumers over the engine. Internal: public only for Waybill's other packages. */
@NullMarked
package dev.waybill.jms.classic;

import org.jspecify.annotations.NullMarked;
