/** Delivery to message-driven beans. */
@NullMarked
package dev.waybill.adapter.inbound;

import org.jspecify.annotations.NullMarked;
