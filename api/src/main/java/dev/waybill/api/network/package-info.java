/** Joining nodes, and watching the messages that travel between them. */
@NullMarked
package dev.waybill.api.network;

import org.jspecify.annotations.NullMarked;
