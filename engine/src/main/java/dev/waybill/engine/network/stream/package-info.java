/** The protocol's two ends, joined to outgoing queues and to the engine's gate. */
@NullMarked
package dev.waybill.engine.network.stream;

import org.jspecify.annotations.NullMarked;
