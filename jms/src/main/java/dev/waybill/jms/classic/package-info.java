/** Connections, sessions, producers and consumers over the engine. Internal: public only for the resource adapter. */
@NullMarked
package dev.waybill.jms.classic;

import org.jspecify.annotations.NullMarked;
