/**
 * Exactly once and in order, over a way that may lose, repeat and reorder. It knows no store, clock, key or route, so a simulation
 * runs it as it is.
 */
@NullMarked
package dev.waybill.engine.network.protocol;

import org.jspecify.annotations.NullMarked;
