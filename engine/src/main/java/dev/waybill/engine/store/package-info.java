/** The seam between the engine and whatever keeps its messages. {@code StoreContract} tests every promise here. */
@NullMarked
package dev.waybill.engine.store;

import org.jspecify.annotations.NullMarked;
