/** Moves the messages of each subscriber that has a target on to that target, as the subscriber's owner. */
@NullMarked
package dev.waybill.engine.propagation;

import org.jspecify.annotations.NullMarked;
