/** Connections that a server pools and enlists in its transactions. */
@NullMarked
package dev.waybill.adapter.outbound;

import org.jspecify.annotations.NullMarked;
