/** Carries messages between nodes: the links, what crosses them, and what a routing node holds meanwhile. It does no I/O of its own. */
@NullMarked
package dev.waybill.engine.network;

import org.jspecify.annotations.NullMarked;
