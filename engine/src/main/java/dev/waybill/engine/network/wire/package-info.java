/** The bytes that cross a link. */
@NullMarked
package dev.waybill.engine.network.wire;

import org.jspecify.annotations.NullMarked;
