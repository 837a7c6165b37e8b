/** A message's way from the gate to its queues. */
@NullMarked
package dev.waybill.engine.send;

import org.jspecify.annotations.NullMarked;
